import { Anchor, Button, Divider, Select, Stack, Title } from "@mantine/core";
import { useQuery, useSuspenseQuery } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import { Link, useNavigate } from "react-router";
import { analysisQuery, slideQuery } from "../api/queries";
import { mapQuery, resultsQuery } from "../api/results";
import { usePathParam, useQueryParams } from "../app/address";
import { useCohort } from "../cohort/useCohort";
import { Callout } from "../components/Callout";
import { Facts } from "../components/Facts";
import { Notice } from "../components/Notice";
import { BackLink } from "../components/Page";
import { FirstLook } from "../dashboard/FirstLook";
import { useDraft } from "../marking/draft";
import { MarkingBar } from "../marking/MarkingBar";
import { MarkingLayer } from "../marking/MarkingLayer";
import { PatientFacts } from "../patient/PatientFacts";
import { STATUSES, type Slide } from "../slides/statuses";
import { bytes, magnification, number } from "../wording";
import { HeatmapLayer } from "./HeatmapLayer";
import { LayerControls } from "./LayerControls";
import { layerOf } from "./layers";
import { SlideStage } from "./SlideStage";
import classes from "./Viewer.module.css";

/** Enough to read the map, with the tissue still plain under it. */
const FIRST_OPACITY = 0.5;

export function ViewerScreen() {
  const { links } = useCohort();
  const { data: slide } = useSuspenseQuery(slideQuery(usePathParam("slideId")));
  const [{ analysis }] = useQueryParams<"analysis">();
  if (!slide.width_px) {
    const { label, icon } = STATUSES[slide.status];
    return (
      <Notice icon={icon} title={`${label}: ${slide.name}`} text={slide.problem} height="70vh">
        <Button component={Link} to={links.slides} variant="default">
          All slides
        </Button>
      </Notice>
    );
  }
  return (
    <div className={classes.screen}>
      <title>{`${slide.name} · SlideSage`}</title>
      {analysis ? <WithModel slide={slide} analysisId={analysis} /> : <SlideAlone slide={slide} />}
    </div>
  );
}

function SlideAlone({ slide }: { slide: Slide }) {
  const { links } = useCohort();
  const facts = {
    ...(slide.mpp &&
      slide.magnification && { "Scanned at": `${magnification(slide.magnification)}, ${number(slide.mpp, 3)} µm/px` }),
    ...(slide.tissue_mm2 && { Tissue: `${number(slide.tissue_mm2, 2)} mm²` }),
    Pixels: `${number(slide.width_px!)} × ${number(slide.height_px!)}`,
    File: bytes(slide.size_bytes),
  };
  return (
    <>
      <Panel slide={slide} back={{ to: links.slides, label: "Slides" }}>
        <Facts facts={facts} />
        <Callout kind="warning">{slide.problem}</Callout>
      </Panel>
      <SlideStage slide={slide} />
    </>
  );
}

function WithModel({ slide, analysisId }: { slide: Slide; analysisId: string }) {
  const { links } = useCohort();
  const { data: analysis } = useSuspenseQuery(analysisQuery(analysisId));
  const { data: results } = useSuspenseQuery(resultsQuery(analysis));
  const [params, change] = useQueryParams<"concept" | "layer">();
  const [opacity, setOpacity] = useState(FIRST_OPACITY);
  const { draft, begin } = useDraft(analysisId);
  const navigate = useNavigate();

  const layer = layerOf(results, params);
  const map = useQuery(mapQuery(analysis, slide.id, layer.kind, layer.concept));
  const patient = results.patients.find(({ slides }) => slides.some(({ id }) => id === slide.id));
  const slides = patient?.slides.flatMap(({ id, name }) => (id ? [{ value: id, label: name }] : [])) ?? [];
  const concept = layer.concept?.association.concept;
  const shown = { analysis: analysisId, concept, layer: layer.kind === "contribution" ? layer.kind : undefined };

  return (
    <>
      <Panel slide={slide} back={{ to: links.analysis(analysisId, concept), label: analysis.name }}>
        {patient && (
          <>
            <PatientFacts patient={patient} results={results} />
            <Anchor component={Link} to={links.patient(analysisId, patient.patient)} size="sm">
              Why this prediction?
            </Anchor>
          </>
        )}
        {slides.length > 1 && (
          <Select
            label={`The patient's ${slides.length} slides`}
            data={slides}
            value={slide.id}
            onChange={(id) => id && void navigate(links.viewer(id, shown), { replace: true })}
          />
        )}
        <Divider />
        <Callout kind="warning">{analysis.out_of_date && "These results are out of date."}</Callout>
        <FirstLook analysis={analysis} results={results} narrow />
        <LayerControls
          results={results}
          layer={layer}
          onLayer={change}
          opacity={opacity}
          onOpacity={setOpacity}
          loading={map.isPending}
        />
        <Callout kind="problem">{map.error?.message}</Callout>
        <Button variant="default" flex="none" disabled={Boolean(draft)} onClick={() => begin()}>
          Mark example patches
        </Button>
      </Panel>
      <SlideStage slide={slide}>
        {(viewer) =>
          map.data && (
            <>
              <HeatmapLayer viewer={viewer} map={map.data} opacity={opacity} scale={layer.scale} />
              <MarkingLayer viewer={viewer} analysisId={analysisId} slideId={slide.id} map={map.data} />
            </>
          )
        }
      </SlideStage>
      <MarkingBar analysis={analysis} where="viewer" />
    </>
  );
}

function Panel({ slide, back, children }: { slide: Slide; back: { to: string; label: string }; children: ReactNode }) {
  return (
    <Stack component="aside" className={classes.panel}>
      <Stack gap={2}>
        <BackLink {...back} />
        <Title order={1} size="h2">
          {slide.name}
        </Title>
      </Stack>
      {children}
    </Stack>
  );
}
