/** The patients whom the user has selected. Charts, the table and galleries follow them; no statistic does. */

import { createContext, useMemo } from "react";
import type { Schemas } from "../api/client";
import { useQueryParams } from "../app/address";
import { decode, encode, stampOf } from "./code";

const NOBODY: Schemas["PatientResult"][] = [];

export function useSelection(results?: Schemas["ResultsOut"]) {
  const [{ selected: code = "", only }, change] = useQueryParams<"selected" | "only" | "page">();
  const patients = results?.patients ?? NOBODY;
  const names = useMemo(() => patients.map(({ patient }) => patient), [patients]);
  const stamp = useMemo(() => stampOf(names), [names]);
  const selected = useMemo(() => decode(code, stamp, names.length), [code, stamp, names]);
  const holds = (positions: number[]) => positions.length > 0 && positions.every((one) => selected.has(one));

  /** With `narrow`, the table is narrowed to them as well. */
  function set(positions: number[], narrow = true) {
    const next = encode(positions, stamp);
    change({ selected: next, ...((narrow || !next) && { only: next && "1", page: null }) }, true);
  }

  return {
    /** Positions in the results' `patients`. */
    selected,
    code,
    names,
    /** Whether the table has the selected patients alone. */
    only: Boolean(only) && selected.size > 0,
    setOnly: (only: boolean) => change({ only: only ? "1" : null, page: null }, true),
    holds,
    set,
    /** Adds them, or takes them out if all are in already. */
    toggle(positions: number[], narrow = true) {
      const these = new Set(positions);
      set(holds(positions) ? [...selected].filter((one) => !these.has(one)) : [...selected, ...these], narrow);
    },
  };
}

export type Selection = ReturnType<typeof useSelection>;

/** Charts and galleries are linked where they are inside it. */
export const Linked = createContext<Selection | null>(null);
