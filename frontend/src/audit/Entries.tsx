import { Badge, Table, Text } from "@mantine/core";
import { Rows } from "../morphometry/rows";
import { moment } from "../wording";
import { ACTIONS, type Entry } from "./reading";
import { sentenceOf } from "./sentences";

export function Entries({ entries, withCohorts }: { entries: Entry[]; withCohorts: boolean }) {
  return (
    <Rows headings={{ Time: 180, Action: 140, "What happened": null, ...(withCohorts && { Cohort: 220 }), From: 140 }}>
      {entries.map((entry) => (
        <Table.Tr key={entry.id}>
          <Table.Td>{moment(entry.created_at)}</Table.Td>
          <Table.Td>
            <Badge color={ACTIONS[entry.action].color} miw="max-content">
              {ACTIONS[entry.action].label}
            </Badge>
          </Table.Td>
          <Table.Td title={entry.request ?? undefined} style={{ overflowWrap: "anywhere" }}>
            <Text span inherit fw={600}>
              {entry.person ?? (entry.action === "refused" ? "Someone" : "The server")}
            </Text>{" "}
            {sentenceOf(entry)}
          </Table.Td>
          {withCohorts && (
            <Table.Td c={entry.cohort ? undefined : "dimmed"}>
              {entry.cohort ?? (entry.cohort_id && "Since deleted")}
            </Table.Td>
          )}
          <Table.Td c="dimmed">{entry.address}</Table.Td>
        </Table.Tr>
      ))}
    </Rows>
  );
}
