import { Button } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import type { Schemas } from "../api/client";
import { Callout } from "../components/Callout";
import { Section } from "../components/Section";
import { useMay } from "../sharing/roles";
import { cancelAnalysis, startAnalysis } from "./actions";
import { Stages } from "./Stages";

const UNFINISHED = {
  new: { title: "Not started", verb: "Start", hint: "Nothing has been computed yet." },
  running: {
    title: "Running",
    verb: "Cancel",
    hint: "You can close this page. The work goes on, and resumes by itself if the server restarts.",
  },
  cancelled: { title: "Cancelled", verb: "Resume", hint: "What was done is kept. It resumes near where it stopped." },
  failed: { title: "Failed", verb: "Try again", hint: "What was done is kept." },
};

/** How far the run has got, and the one thing to do about it. Nothing, where the results are current. */
export function RunStatus({ analysis }: { analysis: Schemas["AnalysisOut"] }) {
  const running = analysis.state === "running";
  const acting = useMutation({ mutationFn: running ? cancelAnalysis : startAnalysis });
  const mayEdit = useMay("editor");
  const button = (verb: string) =>
    mayEdit &&
    (running || !analysis.problem) && (
      <Button
        variant={running ? "default" : "filled"}
        flex="none"
        loading={acting.isPending}
        onClick={() => acting.mutate(analysis.id)}
      >
        {verb}
      </Button>
    );

  if (analysis.state === "done") {
    if (analysis.problem) return <Callout kind="warning">{analysis.problem}</Callout>;
    return (
      <Callout kind="warning" title="These results are out of date." action={button("Update")}>
        {analysis.out_of_date &&
          "The slides, the outcomes, the settings or SlideSage itself have changed since. Updating computes only what is missing."}
      </Callout>
    );
  }
  const { title, verb, hint } = UNFINISHED[analysis.state];
  return (
    <Section
      title={title}
      hint={analysis.result_key ? `${hint} The results below are those of the last finished run.` : hint}
      actions={button(verb)}
    >
      <Callout kind="problem">{analysis.problem ?? analysis.error}</Callout>
      <Stages stages={analysis.stages} />
    </Section>
  );
}
