/** A figure with the selected patients set apart. Nothing in it is computed anew. */

import { groupOf, hasGroups, isOfPatients, type Figure, type Trace } from "./figure";

export function highlighted(chart: Figure, selected: Set<number>): Trace[] {
  if (!selected.size) return chart.data;
  const selectedIn = (group: number[]) => group.filter((patient) => selected.has(patient)).length;

  return chart.data.map((trace) => {
    if (isOfPatients(trace)) {
      const { size, opacity } = trace.marker as { size: number; opacity: number };
      return {
        ...trace,
        selectedpoints: (trace.customdata as number[]).flatMap((patient, point) =>
          selected.has(patient) ? point : [],
        ),
        selected: { marker: { opacity: 1, size: size + 1 } },
        unselected: { marker: { opacity: opacity / 3 } },
      };
    }
    if (trace.type === "heatmap" && hasGroups(chart)) {
      const cell = (group?: number[]) => (group && selectedIn(group) ? `<b>${selectedIn(group)}</b> of ` : "");
      const [names, counts] = [trace.customdata as string[][], trace.text as string[][]];
      return {
        ...trace,
        text: counts.map((row, y) => row.map((count, x) => cell(groupOf(chart, names[y]![x])) + count)),
      };
    }
    const group = groupOf(chart, trace.legendgroup);
    return group && !selectedIn(group) ? { ...trace, opacity: 0.3 } : trace;
  });
}
