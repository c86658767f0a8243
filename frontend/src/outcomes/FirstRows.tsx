import { Card, Table as Rows } from "@mantine/core";
import type { Mapping, Table } from "./mapping";

const SHOWN_ROWS = 3;
const FITTING_COLUMNS = 10;
const MOST_COLUMNS = 300;

/** The top of the table, with the chosen columns tinted. In a wide one they come first, where they can be seen. */
export function FirstRows({ table, mapping }: { table: Table; mapping: Mapping }) {
  const { patient, start, time, follow_up, event, label, slide, where } = mapping;
  const chosen = [patient, start, time, follow_up, event, label, slide, ...where.map(({ column }) => column)];
  const all = table.columns.map(({ name }, position) => ({
    name,
    position,
    tint: chosen.includes(name) ? "var(--chosen)" : undefined,
  }));
  const columns =
    all.length > FITTING_COLUMNS
      ? all.toSorted((a, b) => Number(!a.tint) - Number(!b.tint)).slice(0, MOST_COLUMNS)
      : all;
  return (
    <Card padding={0} tabIndex={0} style={{ overflowX: "auto" }}>
      <Rows
        aria-label="The first rows"
        fz="xs"
        horizontalSpacing="md"
        verticalSpacing={5}
        style={{ whiteSpace: "nowrap" }}
      >
        <Rows.Thead>
          <Rows.Tr>
            {columns.map(({ name, tint }) => (
              <Rows.Th key={name} bg={tint}>
                {name}
              </Rows.Th>
            ))}
          </Rows.Tr>
        </Rows.Thead>
        <Rows.Tbody>
          {table.first_rows.slice(0, SHOWN_ROWS).map((cells, row) => (
            <Rows.Tr key={row}>
              {columns.map(({ name, tint, position }) => (
                <Rows.Td key={name} bg={tint}>
                  {cells[position]}
                </Rows.Td>
              ))}
            </Rows.Tr>
          ))}
        </Rows.Tbody>
      </Rows>
    </Card>
  );
}
