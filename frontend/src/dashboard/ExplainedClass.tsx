import { Group, Select } from "@mantine/core";
import { useRerun } from "../analysis/useRerun";
import type { Schemas } from "../api/client";
import { Hint } from "../components/Section";
import { useMay } from "../sharing/roles";

export function ExplainedClass({
  analysis,
  results,
}: {
  analysis: Schemas["AnalysisOut"];
  results: Schemas["ResultsOut"];
}) {
  const switching = useRerun(analysis);
  const mayEdit = useMay("editor");
  const busy = switching.isPending || analysis.state === "running";
  return (
    <Group align="flex-end" wrap="nowrap">
      <Select
        label="Class to explain"
        w={240}
        data={results.classes}
        disabled={busy || !mayEdit || analysis.problem !== null}
        value={(busy && analysis.settings.explained_class) || results.explained_class}
        onChange={(explained_class) => switching.mutate({ explained_class })}
      />
      <Group h={36}>
        <Hint>
          Concepts and patients are ranked by the probability of this class.{" "}
          {mayEdit ? "Switching trains nothing anew." : "An editor can switch to another."}
        </Hint>
      </Group>
    </Group>
  );
}
