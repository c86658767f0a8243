import { SimpleGrid } from "@mantine/core";
import { useSuspenseQuery } from "@tanstack/react-query";
import type { Schemas } from "../api/client";
import { resultsQuery } from "../api/queries";
import { Chart } from "../charts/Chart";
import { Callout } from "../components/Callout";
import { LeftOut } from "../components/roster";
import { Section } from "../components/Section";
import { Concepts } from "./Concepts";
import classes from "./Dashboard.module.css";
import { ExplainedClass } from "./ExplainedClass";
import { FIRST_LOOK, FirstLook } from "./FirstLook";
import { Headline } from "./Headline";
import { PatientTable } from "./PatientTable";
import { SettingsUsed } from "./SettingsUsed";

export function Dashboard({ analysis }: { analysis: Schemas["AnalysisOut"] }) {
  const { data: results } = useSuspenseQuery(resultsQuery(analysis));
  const { counts, outcome_chart: outcomes } = results;
  // With a patient or two, an empty profile would only bury their predictions.
  const profile = results.concepts.some(({ association }) => association.r !== null) ? results.profile_chart : null;
  const notes = results.notes.filter((note) => !note.startsWith(FIRST_LOOK));
  const anyLeftOut = counts.patients_left_out.length + counts.slides_left_out.length > 0;
  return (
    <>
      <FirstLook analysis={analysis} results={results} />
      <Headline results={results} />
      {notes.map((note) => (
        <Callout key={note} kind="note">
          {note}
        </Callout>
      ))}
      <Callout kind="note">
        {results.profile_chart &&
          !profile &&
          "There is no concept profile: it needs more patients, whose predictions differ. Where a patient has a slide, it still shows each concept's map."}
      </Callout>
      {results.classes.length > 0 && <ExplainedClass analysis={analysis} results={results} />}
      <div className={profile ? classes.charts : undefined} hidden={!profile && !outcomes}>
        {profile && <Concepts analysis={analysis} results={results} profile={profile} />}
        {outcomes && (
          <Section title={outcomes.title} hint={outcomes.how_to_read}>
            <Chart chart={outcomes} />
          </Section>
        )}
      </div>
      <PatientTable analysisId={analysis.id} results={results} />
      <SimpleGrid cols={2} style={{ alignItems: "start" }}>
        <Section
          title="Left out"
          hint={anyLeftOut ? "Who was not analysed, and why." : "Every patient and every slide was analysed."}
        >
          <LeftOut counts={counts} />
        </Section>
        <SettingsUsed settings={results.settings} />
      </SimpleGrid>
    </>
  );
}
