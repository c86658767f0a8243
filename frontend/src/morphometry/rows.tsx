import { Anchor, Table } from "@mantine/core";
import type { ReactNode } from "react";

interface Props {
  label: string;
  chosen?: boolean;
  onPick: () => void;
  /** The other cells. */
  children: ReactNode;
}

/** A row that takes a click anywhere, and whose first cell is a button for the keyboard. */
export function PickRow({ label, chosen, onPick, children }: Props) {
  return (
    <Table.Tr bg={chosen ? "var(--chosen)" : undefined} onClick={onPick} style={{ cursor: "pointer" }}>
      <Table.Td>
        <Anchor component="button" type="button" size="sm" ta="left" fw={chosen ? 600 : 400} aria-current={chosen}>
          {label}
        </Anchor>
      </Table.Td>
      {children}
    </Table.Tr>
  );
}

/** `headings` gives each column's width, or null for one that takes what is left. */
export function Rows({ headings, children }: { headings: Record<string, number | null>; children: ReactNode }) {
  return (
    <Table highlightOnHover>
      <Table.Thead>
        <Table.Tr>
          {Object.entries(headings).map(([heading, width]) => (
            <Table.Th key={heading} w={width ?? undefined}>
              {heading}
            </Table.Th>
          ))}
        </Table.Tr>
      </Table.Thead>
      <Table.Tbody>{children}</Table.Tbody>
    </Table>
  );
}
