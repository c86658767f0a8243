import { Stack } from "@mantine/core";
import { useQueryParams } from "../app/address";
import { Panel } from "../charts/Panels";
import { Callout } from "../components/Callout";
import { AskConcept } from "../concepts/AskConcept";
import { Profile } from "../concepts/Profile";
import { For } from "../sharing/For";
import classes from "./Dashboard.module.css";
import { PatientTable } from "./PatientTable";
import type { Shown } from "./shown";

export function ProfileView(shown: Shown) {
  const { analysis, results } = shown;
  const [, change] = useQueryParams<"concept">();
  const choose = (concept: string) => change({ concept });
  // With a patient or two, an empty profile would only bury their predictions.
  const profile = results.concepts.some(({ association }) => association.r !== null) ? results.profile_chart : null;
  const others = [results.validation_chart, results.outcome_chart].filter((chart) => chart !== null);
  return (
    <Stack>
      <For role="editor">
        <AskConcept {...shown} onConcept={choose} />
      </For>
      <Callout kind="note">
        {results.profile_chart &&
          !profile &&
          "There is no concept profile: it needs more patients, whose predictions differ. Where a patient has a slide, it still shows each concept's map."}
      </Callout>
      <div className={profile ? classes.charts : undefined} hidden={!profile && !others.length}>
        {profile && <Profile {...shown} chart={profile} concepts={results.concepts} />}
        <Stack>
          {others.map((chart) => (
            <Panel key={chart.title} panel={chart} onPick={chart === results.validation_chart ? choose : undefined} />
          ))}
        </Stack>
      </div>
      <PatientTable analysisId={analysis.id} results={results} />
    </Stack>
  );
}
