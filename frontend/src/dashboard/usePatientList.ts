/** The analysis's patients as its table lists them. It is all in the address, so other screens can follow the list. */

import { useMemo } from "react";
import { useQueryParams } from "../app/address";
import { matches } from "../components/SearchInput";
import { useSelection } from "../selection/useSelection";
import { compare, dataColumns, predictionColumns } from "./patientColumns";
import type { Shown } from "./shown";

const PARAMS = ["sort", "search", "page", "selected", "only"] as const;
type Param = (typeof PARAMS)[number];

/** Gives a function that adds the list's present parameters to a link. */
export function useKeepList() {
  const [params] = useQueryParams<Param>();
  return (link: string, changes: Partial<Record<Param, string>> = {}) => {
    const [url, kept] = [new URL(link, location.origin), { ...params, ...changes }];
    for (const name of PARAMS) if (kept[name]) url.searchParams.set(name, kept[name]);
    return url.pathname + url.search;
  };
}

export function usePatientList(results?: Shown["results"]) {
  const [params] = useQueryParams<Param>();
  const selection = useSelection(results);
  // A column's id, after a minus sign where the order is descending.
  const { sort = results ? `-${predictionColumns(results)[0].id}` : "", search = "" } = params;
  const ordered = useMemo(() => {
    const column = results && dataColumns(results).find(({ id }) => [id, `-${id}`].includes(sort));
    const all = results?.patients.map((patient, position) => ({ patient, position })) ?? [];
    return column ? all.sort((a, b) => compare(column, a.patient, b.patient) * (sort === column.id ? 1 : -1)) : all;
  }, [results, sort]);
  const rows = ordered.filter(
    ({ patient, position }) =>
      matches(patient.patient, search) && (!selection.only || selection.selected.has(position)),
  );
  return { patients: rows.map(({ patient }) => patient), rows, ordered, sort, search, selection, keep: useKeepList() };
}
