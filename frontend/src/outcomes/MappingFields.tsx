import { SegmentedControl, Select } from "@mantine/core";
import { EventFields } from "./EventFields";
import { columnField, isLabel, type FieldProps } from "./mapping";
import { RowFilters } from "./RowFilters";
import { TimeFields } from "./TimeFields";

const KINDS = [
  { value: "survival", label: "Time to an event" },
  { value: "label", label: "A label" },
];

/** `problem` is why the server cannot read the table this way. */
export function MappingFields({ problem, ...fields }: FieldProps & { problem?: string }) {
  const { table, mapping, onChange } = fields;
  const column = columnField(table);
  return (
    <>
      <Select
        {...column}
        label="Patient"
        value={mapping.patient || null}
        onChange={(name) => onChange({ patient: name ?? "" })}
      />
      <RowFilters {...fields} />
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
        <>
          <TimeFields {...fields} problem={problem} />
          <EventFields {...fields} />
        </>
      )}
      <Select
        {...column}
        label="Slide (optional)"
        description="Without it, slides are matched to patients by file name or TCGA barcode."
        placeholder="Match by file name"
        clearable
        clearButtonProps={{ "aria-label": "Match by file name" }}
        value={mapping.slide}
        onChange={(slide) => onChange({ slide })}
      />
    </>
  );
}
