import { Checkbox, Group, SegmentedControl, Select, Stack } from "@mantine/core";
import { Callout } from "../components/Callout";
import { count } from "../wording";
import { columnOf, eventIn, isLabel, timeIn, type Mapping, type Table } from "./mapping";

const TIME_UNITS = ["days", "months", "years"] satisfies Mapping["time_unit"][];
const DECIMAL_MARKS = [
  { value: ".", label: "A point: 1.5 is one and a half" },
  { value: ",", label: "A comma: 1,5 is one and a half" },
];
const KINDS = [
  { value: "survival", label: "Time to an event" },
  { value: "label", label: "A label" },
];

const columnField = (table: Table) => ({
  data: table.columns.map(({ name }) => name),
  placeholder: "Choose a column",
  searchable: true,
});

interface Props {
  table: Table;
  mapping: Mapping;
  onChange: (changes: Partial<Mapping>) => void;
  /** Why the server cannot read the table this way. */
  problem?: string;
}

export function MappingFields({ table, mapping, onChange, problem }: Props) {
  const column = columnField(table);
  return (
    <>
      <Select
        {...column}
        label="Patient"
        value={mapping.patient || null}
        onChange={(name) => onChange({ patient: name ?? "" })}
      />
      <SegmentedControl
        aria-label="Kind of outcome"
        data={KINDS}
        value={isLabel(mapping) ? "label" : "survival"}
        onChange={(kind) => onChange({ label: kind === "label" ? "" : null })}
      />
      {isLabel(mapping) ? (
        <Select
          {...column}
          label="Label"
          description="A column with two or more classes, such as subtype or mutation status."
          value={mapping.label || null}
          onChange={(name) => onChange({ label: name ?? "" })}
        />
      ) : (
        <SurvivalFields table={table} mapping={mapping} onChange={onChange} problem={problem} />
      )}
      <Select
        {...column}
        label="Slide (optional)"
        description="Without it, slides are matched to patients by file name."
        placeholder="Match by file name"
        clearable
        clearButtonProps={{ "aria-label": "Match by file name" }}
        value={mapping.slide}
        onChange={(slide) => onChange({ slide })}
      />
    </>
  );
}

function SurvivalFields({ table, mapping, onChange, problem }: Props) {
  const column = columnField(table);
  return (
    <>
      <Group align="flex-end" wrap="nowrap">
        <Select
          {...column}
          label="Time"
          description="To the event, or to the last follow-up."
          flex={1}
          value={mapping.time || null}
          onChange={(name) => onChange(timeIn(table, name ?? ""))}
        />
        <Select
          label="Unit"
          placeholder="Not stated"
          w={130}
          data={TIME_UNITS}
          value={mapping.time_unit}
          onChange={(unit) => onChange({ time_unit: unit as Mapping["time_unit"] })}
        />
      </Group>
      {(mapping.decimal || problem?.includes("decimal mark")) && (
        <Select
          label="Decimal mark"
          placeholder="Choose one"
          data={DECIMAL_MARKS}
          value={mapping.decimal}
          onChange={(mark) => onChange({ decimal: mark as Mapping["decimal"] })}
        />
      )}
      <Select
        {...column}
        label="Event"
        value={mapping.event || null}
        onChange={(name) => onChange(eventIn(table, name ?? ""))}
      />
      {mapping.event && <EventValues table={table} mapping={mapping} onChange={onChange} />}
    </>
  );
}

function EventValues({ table, mapping, onChange }: Props) {
  const values = columnOf(table, mapping.event)?.values;
  if (!values?.length) {
    return (
      <Callout kind="problem">
        “{mapping.event}” {values ? "is empty" : "has too many different values"}. Choose a column with a few, such as
        dead and alive.
      </Callout>
    );
  }
  return (
    <Checkbox.Group
      label="Which values mean that the event happened?"
      description="The others mean that follow-up ended without it."
      value={mapping.event_values}
      onChange={(event_values) => onChange({ event_values })}
    >
      <Stack gap={6} mt="xs" mah={200} style={{ overflowY: "auto" }}>
        {values.map(({ value, rows }) => (
          <Checkbox key={value} value={value} label={`${value} (${count(rows, "row")})`} />
        ))}
      </Stack>
    </Checkbox.Group>
  );
}
