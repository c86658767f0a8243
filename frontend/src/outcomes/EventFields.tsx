import { Checkbox, Select, Stack, type CheckboxGroupProps } from "@mantine/core";
import type { Schemas } from "../api/client";
import { Callout } from "../components/Callout";
import { count } from "../wording";
import { censoredValues, columnField, columnOf, eventIn, otherValues, type FieldProps } from "./mapping";

export function EventFields({ table, mapping, onChange }: FieldProps) {
  const implied = mapping.follow_up && !mapping.event && mapping.time;
  return (
    <>
      <Select
        {...columnField(table)}
        label="Event"
        description={implied && `Without a column, the event happened wherever “${mapping.time}” is filled.`}
        clearable={Boolean(mapping.follow_up)}
        clearButtonProps={{ "aria-label": "No event column" }}
        value={mapping.event}
        onChange={(name) => onChange(eventIn(table, name))}
      />
      {mapping.event && <EventValues table={table} mapping={mapping} onChange={onChange} />}
    </>
  );
}

function EventValues({ table, mapping, onChange }: FieldProps) {
  const values = columnOf(table, mapping.event)?.values;
  if (!values?.length) {
    return (
      <Callout kind="problem">
        “{mapping.event}” {values ? "is empty" : "has too many different values"}. Choose a column with a few, such as
        dead and alive.
      </Callout>
    );
  }
  const censored = censoredValues(table, mapping);
  return (
    <>
      <Values
        label="Which values mean that the event happened?"
        description={!censored && "The other means that follow-up ended without it."}
        values={values}
        value={mapping.event_values}
        onChange={(event_values) => onChange({ event_values })}
      />
      {censored && (
        <Values
          label="Which mean that follow-up ended without it?"
          description="Patients with any other value are left out."
          values={otherValues(table, mapping)}
          value={censored}
          onChange={(censored_values) => onChange({ censored_values })}
        />
      )}
    </>
  );
}

function Values({ values, ...group }: { values: Schemas["ColumnValue"][] } & Omit<CheckboxGroupProps, "children">) {
  return (
    <Checkbox.Group {...group}>
      <Stack gap={6} mt="xs" mah={200} style={{ overflowY: "auto" }}>
        {values.map(({ value, rows }) => (
          <Checkbox key={value} value={value} label={`${value || "Empty"} (${count(rows, "row")})`} />
        ))}
      </Stack>
    </Checkbox.Group>
  );
}
