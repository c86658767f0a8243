import { Button } from "@mantine/core";
import { useRerun } from "../analysis/useRerun";
import type { Schemas } from "../api/client";
import { Callout } from "../components/Callout";
import { useMay } from "../sharing/roles";

/** The server's note on a first look begins so too. This callout stands in for it. */
export const FIRST_LOOK = "This is a first look";

interface Props {
  analysis: Schemas["AnalysisOut"];
  results: Schemas["ResultsOut"];
  /** For a side panel, which has no room for the button beside the sentence. */
  narrow?: boolean;
}

export function FirstLook({ analysis, results, narrow }: Props) {
  const completing = useRerun(analysis);
  const mayEdit = useMay("editor");
  if (!results.first_look) return null;
  const running = analysis.state === "running";
  const button = mayEdit && !running && !analysis.problem && (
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
      <Callout kind="warning" title={`${FIRST_LOOK}.`} action={!narrow && button}>
        It reads at most {results.settings.first_look_patches} patches of each slide, so maps have gaps.{" "}
        {!narrow && "The results may change once the rest are read."}
      </Callout>
      {narrow && button}
    </>
  );
}
