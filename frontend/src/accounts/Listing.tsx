import { Badge, Table, VisuallyHidden } from "@mantine/core";
import type { ReactNode } from "react";
import { date } from "../wording";

/** The columns' titles and widths. One more, for each row's actions, comes last. */
export function Listing({ columns, children }: { columns: Record<string, string>; children: ReactNode }) {
  return (
    <Table layout="fixed">
      <Table.Thead>
        <Table.Tr>
          {Object.entries(columns).map(([title, width]) => (
            <Table.Th key={title} w={width}>
              {title}
            </Table.Th>
          ))}
          <Table.Th>
            <VisuallyHidden>Actions</VisuallyHidden>
          </Table.Th>
        </Table.Tr>
      </Table.Thead>
      <Table.Tbody>{children}</Table.Tbody>
    </Table>
  );
}

export const dateOrNever = (moment: string | null) => (moment ? date(moment) : "Never");

export function Expiry({ at }: { at: string | null }) {
  return at && new Date(at) < new Date() ? <Badge color="orange">Expired</Badge> : dateOrNever(at);
}
