/** What the user has said so far about a table's columns. A patient or label that is not chosen yet is empty. */

import type { Schemas } from "../api/client";

export type Mapping = Schemas["ColumnMapping-Output"];
export type Table = Schemas["TableContents"];
type EndpointColumns = Pick<Mapping, "time" | "event" | "follow_up" | "start">;

export interface FieldProps {
  table: Table;
  mapping: Mapping;
  onChange: (changes: Partial<Mapping>) => void;
}

export const columnOf = (table: Table, name: string | null) => table.columns.find((column) => column.name === name);

export const columnField = (table: Table) => ({
  data: table.columns.map(({ name }) => name),
  placeholder: "Choose a column",
  searchable: true,
  limit: 500,
});

export const isLabel = ({ label }: Mapping) => label !== null;

export const isComplete = ({ patient, time, event, event_values, follow_up, label }: Mapping) =>
  Boolean(patient && (label ?? (time && (event ? event_values.length : follow_up))));

/** The values that are not the event, where there are several to tell apart. Empty cells are one of them. */
export function otherValues(table: Table, { event, event_values }: Mapping) {
  const column = columnOf(table, event);
  if (!column?.values || !event_values.length) return [];
  const others = column.values.filter(({ value }) => !event_values.includes(value));
  if (column.empty_rows) return [...others, { value: "", rows: column.empty_rows }];
  return others.length > 1 ? others : [];
}

/** Until the user says otherwise, only the one remaining value, or those that plainly mean no event. */
export function censoredValues(table: Table, mapping: Mapping) {
  const others = otherValues(table, mapping).map(({ value }) => value);
  const filled = others.filter(Boolean);
  const plain = filled.length === 1 ? filled : columnOf(table, mapping.event)?.suggested_censored_values;
  return others.length ? others.filter((value) => (mapping.censored_values ?? plain)?.includes(value)) : null;
}

/** The form keeps the time and the event while a label is chosen, so that switching back loses nothing. */
export function asSent(table: Table, mapping: Mapping): Mapping {
  const outcome = isLabel(mapping)
    ? { ...endpointIn(table, { time: null, event: null, follow_up: null, start: null }), decimal: null }
    : { censored_values: censoredValues(table, mapping) };
  return { ...mapping, ...outcome, where: mapping.where.filter(({ values }) => values.length) };
}

/** The rest of an endpoint comes with its time, where the server has found that they belong together. */
export function timeIn(table: Table, time: string | null): Partial<Mapping> {
  const endpoint = table.suggestion.endpoints.find((one) => one.time === time);
  if (endpoint) return endpointIn(table, endpoint);
  const column = columnOf(table, time);
  const time_unit = column?.suggested_time_unit ?? null;
  return column?.holds_dates ? { time } : { time, time_unit, start: null, follow_up: null };
}

/** Only what the server suggests is ticked: a 1 means an event in some tables, and its absence in others. */
export const eventIn = (table: Table, event: string | null) => ({
  event,
  event_values: columnOf(table, event)?.suggested_event_values ?? [],
  censored_values: null,
});

export const endpointIn = (table: Table, { time, event, follow_up, start }: EndpointColumns) => ({
  time,
  follow_up,
  start,
  date_order: null,
  time_unit: start ? "days" : (columnOf(table, time)?.suggested_time_unit ?? null),
  ...eventIn(table, event),
});

/** The earlier choices as far as this table still has their columns and values, and otherwise the suggestions. */
export function firstMapping(table: Table, earlier?: Mapping): Mapping {
  const { suggestion } = table;
  const mapping: Mapping = {
    patient: suggestion.patient ?? "",
    slide: suggestion.slide,
    ...endpointIn(table, suggestion),
    label: null,
    decimal: null,
    sheet: table.sheet,
    where: [],
    by_hand: [],
  };
  if (!earlier) return mapping;

  const { patient, slide, time, follow_up, start, date_order, time_unit, decimal, event, label } = earlier;
  const has = (...names: (string | null)[]) => names.every((name) => name === null || columnOf(table, name));
  const values = columnOf(table, event)?.values ?? [];
  const still = (ticked: string[]) => ticked.filter((one) => !one || values.some(({ value }) => value === one));
  const censored_values = earlier.censored_values && still(earlier.censored_values);
  return {
    ...mapping,
    // A filter whose column is gone is kept, and refused, since dropping it would let other patients in.
    where: earlier.where,
    by_hand: earlier.by_hand,
    ...(has(patient) && { patient }),
    ...(has(slide) && { slide }),
    ...(time && has(time, follow_up, start) && { time, follow_up, start, date_order, time_unit, decimal }),
    ...(label !== null && { label: has(label) ? label : "" }),
    ...(time && has(event) && { event, event_values: still(earlier.event_values), censored_values }),
  };
}

export function describe({ label, time, follow_up, start, event, event_values, where }: Mapping) {
  const rows = where.map(({ column, values }) => ` Only rows where “${column}” is ${values.join(" or ")}.`).join("");
  if (label) return `The label is in “${label}”.${rows}`;
  const columns = `“${time}”${follow_up ? ` or “${follow_up}”` : ""}${start ? `, counted from “${start}”` : ""}`;
  const sign = event ? `“${event}” is ${event_values.join(" or ")}` : `“${time}” is filled`;
  return `Time in ${columns}. The event happened where ${sign}.${rows}`;
}
