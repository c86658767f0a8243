import { Anchor, Table } from "@mantine/core";
import { Link } from "react-router";
import type { Schemas } from "../api/client";
import { cohortLinks } from "../app/links";

const STATES = { new: "Not started", running: "Running", done: "Done", failed: "Failed", cancelled: "Cancelled" };

export function Members({ members }: { members: Schemas["MemberOut"][] }) {
  if (!members.length) return null;
  const body = members.map(({ id, cohort_id, cohort, name, state, error, problem }) => [
    cohort,
    <Anchor key={id} component={Link} to={cohortLinks(cohort_id).analysis(id)} size="sm">
      {name}
    </Anchor>,
    problem ?? error ?? STATES[state],
  ]);
  return <Table data={{ head: ["Cohort", "Analysis", "State"], body }} />;
}
