/** What the screen reads from a figure that the server built. */

import type { Schemas } from "../api/client";

export type Figure = Schemas["Chart"];
export type Trace = Figure["data"][number];

/** Its points' `customdata` are positions among the analysis's patients. */
export const isOfPatients = (trace: Trace) => trace.meta === "patients";

export const groupOf = (chart: Figure, mark: unknown) => (typeof mark === "string" ? chart.groups?.[mark] : undefined);

export const hasGroups = (chart: Figure) => Object.keys(chart.groups ?? {}).length > 0;

export function howToSelect(chart: Figure): string {
  if (hasGroups(chart))
    return `Click a ${chart.data[0]!.type === "heatmap" ? "cell" : "curve"} to select its patients.`;
  return chart.data.some(isOfPatients) ? "Click a point to open that patient, or drag to select several." : "";
}

export interface Mark {
  curveNumber: number;
  /** Plotly finds a heatmap's cell only by its column and row. */
  place: { pointNumber: number } | { xval: number; yval: number };
  value: unknown;
}

/** One for each thing that a click can pick. Patients go from left to right. */
export function marksOf({ data }: Figure): Mark[] {
  const all = data.flatMap((trace, curveNumber): Mark[] => {
    if (!trace.customdata || trace.hoverinfo === "skip") return [];
    if (trace.type === "heatmap") {
      const rows = trace.customdata as unknown[][];
      return rows.flatMap((row, y) =>
        row.map((value, x): Mark => ({ curveNumber, place: { xval: x, yval: y }, value })),
      );
    }
    const x = trace.x as (number | null)[];
    const marks = (trace.customdata as unknown[])
      .map((value, pointNumber) => ({ curveNumber, place: { pointNumber }, value }))
      .filter(({ place }) => x[place.pointNumber] !== null);
    return isOfPatients(trace) ? marks.sort((a, b) => x[a.place.pointNumber]! - x[b.place.pointNumber]!) : marks;
  });
  const seen = new Set<string>();
  return all.filter(({ value }) => !seen.has(String(value)) && seen.add(String(value)));
}
