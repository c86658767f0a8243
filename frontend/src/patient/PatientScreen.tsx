import { Button, SimpleGrid, Stack } from "@mantine/core";
import { useSuspenseQuery } from "@tanstack/react-query";
import { Link, useNavigate } from "react-router";
import type { Schemas } from "../api/client";
import { analysisQuery } from "../api/queries";
import { patientQuery, resultsQuery } from "../api/results";
import { usePathParam, useQueryParams } from "../app/address";
import { NotFound } from "../app/NotFound";
import { Panel } from "../charts/Panels";
import { useCohort } from "../cohort/useCohort";
import { Callout } from "../components/Callout";
import { Page } from "../components/Page";
import { Hint, Section } from "../components/Section";
import { NO_PATCHES } from "../concepts/ConceptGallery";
import { Gallery } from "../concepts/Gallery";
import { FirstLook } from "../dashboard/FirstLook";
import { slideIdOf } from "../dashboard/patientColumns";
import type { Shown } from "../dashboard/shown";
import { usePatientList } from "../dashboard/usePatientList";
import { MarkingBar } from "../marking/MarkingBar";
import { PatientFacts } from "./PatientFacts";

export function PatientScreen() {
  const { data: analysis } = useSuspenseQuery(analysisQuery(usePathParam("analysisId")));
  const { data: results } = useSuspenseQuery(resultsQuery(analysis));
  const [{ name }] = useQueryParams<"name">();
  const position = results.patients.findIndex(({ patient }) => patient === name);
  return position < 0 ? <NotFound /> : <Patient analysis={analysis} results={results} position={position} />;
}

function Patient({ analysis, results, position }: Shown & { position: number }) {
  const { links } = useCohort();
  const { patients, keep } = usePatientList(results);
  const navigate = useNavigate();
  const detail = useSuspenseQuery(patientQuery(analysis, position)).data;
  const patient = results.patients[position]!;
  const slideId = slideIdOf(patient);
  const what = results.explained_class === null ? "the risk" : `the probability of ${results.explained_class}`;
  const layer = results.has_contributions ? "contribution" : undefined;

  const openConcept = (concept: string) =>
    void navigate(
      keep(slideId ? links.viewer(slideId, { analysis: analysis.id, concept }) : links.analysis(analysis.id, concept)),
    );

  function neighbour(label: string, step: number) {
    const other = patients.includes(patient) && patients[patients.indexOf(patient) + step];
    const go = () => other && void navigate(keep(links.patient(analysis.id, other.patient)), { replace: true });
    return (
      patients.length > 1 && (
        <Button variant="default" disabled={!other} onClick={go}>
          {label}
        </Button>
      )
    );
  }

  const strongest = (verb: string, patches: Schemas["Patch"][]) => (
    <Section title={`Patches that ${verb} ${what} most`}>
      <Gallery
        analysisId={analysis.id}
        patches={patches}
        columns={4}
        layer="contribution"
        caption={({ score }) => signed(score)}
      />
      {!patches.length && <Hint>{slideId ? "No patch does." : NO_PATCHES}</Hint>}
    </Section>
  );

  return (
    <Page
      title={patient.patient}
      back={{ to: keep(links.analysis(analysis.id)), label: analysis.name }}
      actions={
        <>
          {neighbour("Previous patient", -1)}
          {neighbour("Next patient", 1)}
          {slideId && (
            <Button component={Link} to={keep(links.viewer(slideId, { analysis: analysis.id, layer }))}>
              Open the slide
            </Button>
          )}
        </>
      }
    >
      <Callout kind="warning">{analysis.out_of_date && "These results are out of date."}</Callout>
      <FirstLook analysis={analysis} results={results} />
      <SimpleGrid cols={2} style={{ alignItems: "start" }}>
        <Stack>
          <Section title="Prediction" hint={results.verdict}>
            <PatientFacts patient={patient} results={results} />
          </Section>
          {detail.curve_chart && <Panel panel={detail.curve_chart} />}
          {detail.scores_chart && <Panel panel={detail.scores_chart} onPick={openConcept} />}
        </Stack>
        {results.has_contributions ? (
          <Stack>
            <Callout kind="warning">{results.profile_caveat}</Callout>
            {strongest("raise", detail.raising)}
            {strongest("lower", detail.lowering)}
            <Hint>
              All of a patient's patches add up to how far {what} lies from that of the average training tissue. Click
              one to see it on the slide.
            </Hint>
          </Stack>
        ) : (
          <Callout kind="note">
            Which patches raise or lower {what} can be said only for a model that SlideSage trained. This one's slides
            show its attention.
          </Callout>
        )}
      </SimpleGrid>
      <MarkingBar analysis={analysis} where="gallery" />
    </Page>
  );
}

const signed = (value: number) => (value > 0 ? "+" : "−") + Math.abs(value).toPrecision(2);
