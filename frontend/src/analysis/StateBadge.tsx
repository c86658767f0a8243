import { Badge, Loader } from "@mantine/core";
import type { Schemas } from "../api/client";
import { progressOf } from "../cohort/standing";

const AT_REST = {
  new: { color: "gray", children: "Not started" },
  done: { color: "sage", children: "Done" },
  failed: { color: "red.8", children: "Failed" },
  cancelled: { color: "gray", children: "Cancelled" },
  outOfDate: { color: "orange", children: "Out of date" },
};

export function StateBadge({ analysis: { state, stages, out_of_date } }: { analysis: Schemas["AnalysisOut"] }) {
  if (state !== "running")
    return <Badge size="lg" {...AT_REST[state === "done" && out_of_date ? "outOfDate" : state]} />;
  return (
    <Badge size="lg" leftSection={<Loader size={12} />}>
      {progressOf(stages)}
    </Badge>
  );
}
