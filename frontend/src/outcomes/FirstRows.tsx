import { Card, Table as Rows } from "@mantine/core";
import type { Mapping, Table } from "./mapping";

const SHOWN_ROWS = 3;

/** The top of the table, with the chosen columns tinted. */
export function FirstRows({ table, mapping }: { table: Table; mapping: Mapping }) {
  const chosen = [mapping.patient, mapping.time, mapping.event, mapping.label, mapping.slide];
  const columns = table.columns.map(({ name }) => ({ name, tint: chosen.includes(name) ? "var(--chosen)" : undefined }));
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
              {columns.map(({ name, tint }, position) => (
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
