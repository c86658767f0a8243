import { Button, Group, Input, Select } from "@mantine/core";
import { columnField, columnOf, endpointIn, timeIn, type FieldProps, type Mapping } from "./mapping";

const TIME_UNITS = ["days", "months", "years"] satisfies Mapping["time_unit"][];
const DECIMAL_MARKS = [
  { value: ".", label: "A point: 1.5 is one and a half" },
  { value: ",", label: "A comma: 1,5 is one and a half" },
];
const DATE_ORDERS = [
  { value: "dmy", label: "Day first: 01/02/20 is 1 February" },
  { value: "mdy", label: "Month first: 01/02/20 is 2 January" },
  { value: "ymd", label: "Year first: 20/01/02 is 2 January" },
];

/** The decimal mark and the order of dates are asked for only once the server finds the table ambiguous. */
export function TimeFields({ table, mapping, onChange, problem }: FieldProps & { problem?: string }) {
  const column = columnField(table);
  const optional = { ...column, placeholder: "None", clearable: true };
  return (
    <>
      <Endpoints table={table} mapping={mapping} onChange={onChange} />
      <Group align="flex-end" wrap="nowrap">
        <Select
          {...column}
          label="Time"
          description="A length of time, or a date."
          flex={1}
          value={mapping.time}
          onChange={(name) => onChange(timeIn(table, name))}
        />
        <Select
          label="Unit"
          placeholder="Not stated"
          w={130}
          data={TIME_UNITS}
          allowDeselect={!mapping.start}
          value={mapping.time_unit}
          onChange={(unit) => onChange({ time_unit: unit as Mapping["time_unit"] })}
        />
      </Group>
      <Select
        {...optional}
        label="Last follow-up (optional)"
        description="Where the column above is filled only for those with the event."
        clearButtonProps={{ "aria-label": "No column of last follow-ups" }}
        value={mapping.follow_up}
        onChange={(follow_up) => onChange({ follow_up })}
      />
      <Select
        {...optional}
        label={columnOf(table, mapping.time)?.holds_dates ? "Start date" : "Start date (optional)"}
        description="Where the times are dates: the one to count from, such as surgery."
        clearButtonProps={{ "aria-label": "No start date" }}
        value={mapping.start}
        onChange={(start) => onChange({ start, time_unit: mapping.time_unit ?? (start ? "days" : null) })}
      />
      {mapping.start && (mapping.date_order || problem?.includes("date order")) && (
        <Select
          label="Order of dates"
          placeholder="Choose one"
          data={DATE_ORDERS}
          value={mapping.date_order}
          onChange={(order) => onChange({ date_order: order as Mapping["date_order"] })}
        />
      )}
      {(mapping.decimal || problem?.includes("decimal mark")) && (
        <Select
          label="Decimal mark"
          placeholder="Choose one"
          data={DECIMAL_MARKS}
          value={mapping.decimal}
          onChange={(mark) => onChange({ decimal: mark as Mapping["decimal"] })}
        />
      )}
    </>
  );
}

function Endpoints({ table, mapping, onChange }: FieldProps) {
  const { endpoints } = table.suggestion;
  if (endpoints.length < 2) return null;
  return (
    <Input.Wrapper label="Endpoints in this table" labelElement="div">
      <Group gap={6} mt={4}>
        {endpoints.map((endpoint) => {
          const chosen = endpoint.time === mapping.time && endpoint.event === mapping.event;
          return (
            <Button
              key={endpoint.time}
              size="xs"
              variant={chosen ? "filled" : "default"}
              aria-pressed={chosen}
              onClick={() => onChange(endpointIn(table, endpoint))}
            >
              {endpoint.name || endpoint.time}
            </Button>
          );
        })}
      </Group>
    </Input.Wrapper>
  );
}
