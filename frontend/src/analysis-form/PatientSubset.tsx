import { CloseButton, Group, MultiSelect, Select, Stack } from "@mantine/core";
import { useSuspenseQuery } from "@tanstack/react-query";
import type { Schemas } from "../api/client";
import { tableQuery } from "../api/queries";
import { columnOf } from "../outcomes/mapping";
import { number } from "../wording";
import type { SettingsProps } from "./settings";

export function PatientSubset({
  outcomeSet,
  settings,
  onChange,
}: SettingsProps & { outcomeSet: Schemas["OutcomeSetOut"] }) {
  const { data: table } = useSuspenseQuery(tableQuery(outcomeSet.table_id, outcomeSet.mapping.sheet));
  const filters = settings.patients;
  const unused = table.columns.filter(
    ({ name, values }) => values?.length && !filters.some(({ column }) => column === name),
  );
  const choices = (column: string) =>
    columnOf(table, column)?.values?.map(({ value, rows }) => ({ value, label: `${value} (${number(rows)})` }));

  return (
    <Stack gap="xs">
      <Select
        key={filters.length}
        label="Only some patients"
        placeholder="Choose a column of the table, such as stage"
        searchable
        nothingFoundMessage="No such column"
        data={unused.map(({ name }) => name)}
        value={null}
        onChange={(column) => column && onChange({ patients: [...filters, { column, values: [] }] })}
      />
      {filters.map((filter) => (
        <Group key={filter.column} align="flex-end" wrap="nowrap" gap="xs" pl="md">
          <MultiSelect
            flex={1}
            label={`Keep those whose “${filter.column}” is`}
            placeholder="Choose values"
            searchable
            data={choices(filter.column)}
            value={filter.values}
            onChange={(values) => onChange({ patients: filters.with(filters.indexOf(filter), { ...filter, values }) })}
          />
          <CloseButton
            mb={4}
            aria-label={`Do not choose by ${filter.column}`}
            onClick={() => onChange({ patients: filters.filter((other) => other !== filter) })}
          />
        </Group>
      ))}
    </Stack>
  );
}
