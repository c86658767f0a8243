import { useSuspenseQuery } from "@tanstack/react-query";
import type { Schemas } from "../api/client";
import { resultsQuery } from "../api/results";
import { Callout } from "../components/Callout";
import { Views } from "../components/Views";
import { MarkingBar } from "../marking/MarkingBar";
import { SelectionBar } from "../selection/SelectionBar";
import { Linked, useSelection } from "../selection/useSelection";
import { ClinicView } from "./ClinicView";
import { ExplainedClass } from "./ExplainedClass";
import { FIRST_LOOK, FirstLook } from "./FirstLook";
import { Headline } from "./Headline";
import { MethodsView } from "./MethodsView";
import { ProfileView } from "./ProfileView";
import { RelianceView } from "./RelianceView";
import { TrustView } from "./TrustView";

export function Dashboard({ analysis }: { analysis: Schemas["AnalysisOut"] }) {
  const { data: results } = useSuspenseQuery(resultsQuery(analysis));
  const shown = { analysis, results };
  const selection = useSelection(results);
  const notes = results.notes.filter((note) => !note.startsWith(FIRST_LOOK));
  const views = {
    profile: { label: "Profile", content: <ProfileView {...shown} /> },
    reliance: { label: "Behind the profile", content: <RelianceView {...shown} /> },
    trust: { label: "Shortcuts and calibration", content: <TrustView {...shown} /> },
    clinic: { label: "Beside the clinic", content: <ClinicView {...shown} /> },
    methods: { label: "Methods", content: <MethodsView {...shown} /> },
  };
  return (
    <>
      <FirstLook {...shown} />
      <Headline results={results} />
      {[...results.warnings, ...notes].map((sentence) => (
        <Callout key={sentence} kind={notes.includes(sentence) ? "note" : "warning"}>
          {sentence}
        </Callout>
      ))}
      {results.classes.length > 0 && <ExplainedClass {...shown} />}
      <Linked value={selection}>
        <Views views={views} initial="profile" />
      </Linked>
      <SelectionBar {...shown} />
      <MarkingBar analysis={analysis} where="gallery" />
    </>
  );
}
