import { Button } from "@mantine/core";
import { useRerun } from "../analysis/useRerun";
import type { Schemas } from "../api/client";
import { Callout } from "../components/Callout";

interface Props {
  analysis: Schemas["AnalysisOut"];
  results: Schemas["ResultsOut"];
  /** For a side panel, which has no room for the button beside the sentence. */
  narrow?: boolean;
}

export function FirstLook({ analysis, results, narrow }: Props) {
  const completing = useRerun(analysis);
  if (!results.first_look) return null;
  const running = analysis.state === "running";
  const button = !running && (
    <Button
      variant="default"
      flex="none"
      loading={completing.isPending}
      onClick={() => completing.mutate({ first_look: null })}
    >
      Complete it
    </Button>
  );
  return (
    <>
      <Callout kind="warning" title="This is a first look." action={!narrow && button}>
        Only an evenly spread sample of each slide's patches was read, so maps have gaps and results may change.{" "}
        {!running && "Completing it reads the rest."}
      </Callout>
      {narrow && button}
    </>
  );
}
