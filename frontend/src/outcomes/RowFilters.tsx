import { Button, CloseButton, Group, MultiSelect, Select, TagsInput } from "@mantine/core";
import { IconFilter } from "@tabler/icons-react";
import { columnField, columnOf, type FieldProps, type Mapping } from "./mapping";

type RowFilter = Mapping["where"][number];

/** For a table of many cohorts, such as TCGA's. */
export function RowFilters({ table, mapping: { where }, onChange }: FieldProps) {
  return (
    <>
      {where.map((filter, position) => {
        const change = (next: RowFilter) => onChange({ where: where.with(position, next) });
        const known = columnOf(table, filter.column)?.values?.map(({ value }) => value);
        const values = {
          label: "is one of",
          flex: 1,
          styles: { inputField: { minWidth: 20 } },
          disabled: !filter.column,
          value: filter.values,
          onChange: (values: string[]) => change({ ...filter, values }),
        };
        return (
          <Group key={position} gap="xs" align="flex-start" wrap="nowrap">
            <Select
              {...columnField(table)}
              label={position ? "and where" : "Only rows where"}
              flex={1}
              value={filter.column || null}
              onChange={(column) => change({ column: column ?? "", values: [] })}
            />
            {known ? <MultiSelect {...values} data={known} searchable /> : <TagsInput {...values} splitChars={[]} />}
            <CloseButton
              mt={29}
              aria-label={`Remove filter ${position + 1}`}
              onClick={() => onChange({ where: where.toSpliced(position, 1) })}
            />
          </Group>
        );
      })}
      <Group mt={-8}>
        <Button
          size="compact-xs"
          variant="subtle"
          leftSection={<IconFilter size={14} />}
          onClick={() => onChange({ where: [...where, { column: "", values: [] }] })}
        >
          {where.length ? "Add a filter" : "Use only some rows"}
        </Button>
      </Group>
    </>
  );
}
