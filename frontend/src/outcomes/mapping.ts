/** What the user has said so far about a table's columns. A column that is not chosen yet is an empty string. */

import type { Schemas } from "../api/client";

export type Mapping = Schemas["ColumnMapping-Output"];
export type Table = Schemas["TableContents"];

export const columnOf = (table: Table, name: string | null) => table.columns.find((column) => column.name === name);

export const isLabel = ({ label }: Mapping) => label !== null;

export const isComplete = ({ patient, time, event, event_values, label }: Mapping) =>
  Boolean(patient && (label ?? (time && event && event_values.length)));

/** The form keeps the time and the event while a label is chosen, so that switching back loses nothing. */
export const asSent = (mapping: Mapping): Mapping =>
  isLabel(mapping)
    ? { ...mapping, time: null, time_unit: null, decimal: null, event: null, event_values: [] }
    : mapping;

export const timeIn = (table: Table, time: string) => ({
  time,
  time_unit: columnOf(table, time)?.suggested_time_unit ?? null,
});

/** Only what the server suggests is ticked: a 1 means an event in some tables, and its absence in others. */
export const eventIn = (table: Table, event: string) => ({
  event,
  event_values: columnOf(table, event)?.suggested_event_values ?? [],
});

/** The earlier choices as far as this table still has their columns and values, and otherwise the suggestions. */
export function firstMapping(table: Table, earlier?: Mapping): Mapping {
  const { suggestion } = table;
  const mapping: Mapping = {
    patient: suggestion.patient ?? "",
    slide: suggestion.slide,
    ...timeIn(table, suggestion.time ?? ""),
    ...eventIn(table, suggestion.event ?? ""),
    label: null,
    decimal: null,
    sheet: table.sheet,
  };
  if (!earlier) return mapping;

  const { patient, slide, time, time_unit, decimal, event, label } = earlier;
  const values = columnOf(table, event)?.values;
  const event_values = earlier.event_values.filter((ticked) => values?.some(({ value }) => value === ticked));
  return {
    ...mapping,
    ...(columnOf(table, patient) && { patient }),
    ...((slide === null || columnOf(table, slide)) && { slide }),
    ...(columnOf(table, time) && { time, time_unit, decimal }),
    ...(label !== null && { label: columnOf(table, label) ? label : "" }),
    ...(values && { event, event_values }),
  };
}
