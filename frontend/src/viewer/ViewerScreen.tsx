import { Button } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { analysisQuery } from "../api/queries";
import { resultsQuery } from "../api/results";
import { useQueryParams } from "../app/address";
import { useCohort } from "../cohort/useCohort";
import { Callout } from "../components/Callout";
import { BackLink } from "../components/Page";
import { usePatientList } from "../dashboard/usePatientList";
import { LimitPanel } from "../limits/LimitPanel";
import { useDraft } from "../marking/draft";
import { MarkingBar } from "../marking/MarkingBar";
import { For } from "../sharing/For";
import { useSlideList } from "../slides/useSlideList";
import { PLAIN_LAYERS } from "./layers/layer";
import { modelLayers } from "./layers/modelLayers";
import { AboutPatient } from "./panel/AboutPatient";
import { SlideChooser } from "./panel/SlideChooser";
import { Viewer } from "./Viewer";

export function ViewerScreen() {
  const [{ analysis }] = useQueryParams<"analysis">();
  return analysis ? <WithModel analysisId={analysis} /> : <SlideAlone />;
}

function SlideAlone() {
  return <Viewer layers={PLAIN_LAYERS} hasMaps={false} navigation={(slideId) => <AmongSlides slideId={slideId} />} />;
}

function AmongSlides({ slideId }: { slideId: string }) {
  const list = useSlideList();
  return (
    <>
      <BackLink to={list.listLink(slideId)} label="Slides" />
      <SlideChooser slideId={slideId} slides={list.slides.filter(({ width_px }) => width_px)} />
    </>
  );
}

/** The tissue does not wait for the results. */
function WithModel({ analysisId }: { analysisId: string }) {
  const { links } = useCohort();
  const [{ concept }] = useQueryParams<"concept">();
  const { data: analysis, error: lost } = useQuery(analysisQuery(analysisId));
  const { data: results, error } = useQuery({
    ...resultsQuery(analysis ?? { id: analysisId }),
    enabled: Boolean(analysis),
  });
  const model = useMemo(() => analysis && results && { analysis, results }, [analysis, results]);
  const layers = useMemo(() => (model ? modelLayers(model) : PLAIN_LAYERS), [model]);
  const { patients, keep } = usePatientList(results);
  const { draft, begin } = useDraft(analysisId);
  return (
    <>
      <Viewer
        model={model}
        layers={layers}
        hasMaps
        navigation={(slideId) => (
          <>
            <BackLink to={keep(links.analysis(analysisId, concept))} label={analysis?.name ?? "Analysis"} />
            <SlideChooser slideId={slideId} slides={patients.flatMap(({ slides }) => slides)} />
          </>
        )}
        about={({ id }) =>
          model ? (
            <AboutPatient model={model} slideId={id} />
          ) : (
            <Callout kind="problem">{(lost ?? error)?.message}</Callout>
          )
        }
        extras={
          model && (
            <>
              <For role="editor">
                <Button variant="default" disabled={Boolean(draft)} onClick={() => begin()}>
                  Mark example patches
                </Button>
              </For>
              <LimitPanel model={model} />
            </>
          )
        }
      />
      {model && <MarkingBar analysis={model.analysis} where="viewer" />}
    </>
  );
}
