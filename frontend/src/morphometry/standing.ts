import { useSuspenseQueries } from "@tanstack/react-query";
import { count } from "../wording";
import { useMorphometry } from "./links";
import { handcraftedTablesQuery, measurementQuery, fusionsQuery } from "./queries";

/** The value that stands for the features measured here, beside the ids of imported tables. */
export const MEASURED = "measured";

/** How far the cohort's morphometry has got, and the handcrafted features that it has. */
export function useStanding() {
  const { cohort } = useMorphometry();
  const [{ data: measurement }, { data: tables }, { data: fusions }] = useSuspenseQueries({
    queries: [measurementQuery(cohort.id), handcraftedTablesQuery(cohort.id), fusionsQuery(cohort.id)],
  });
  const sources = [
    ...(measurement.result_key ? [{ value: MEASURED, label: "Measured here" }] : []),
    ...tables.filter(({ status }) => status === "ok").map(({ id, name }) => ({ value: id, label: name })),
  ];
  return { measurement, tables, fusions, sources };
}

/** Its card among the cohort's steps. */
export function useMorphometryStep() {
  const { links } = useMorphometry();
  const { measurement, fusions, sources } = useStanding();
  const features = measurement.result_key ? "Measured" : sources.length ? "Imported" : "Measure outlined structures";
  return {
    title: "Morphometry",
    to: links.root,
    summary: fusions.length ? `${features} · ${count(fusions.length, "fusion", "fusions")}` : features,
    done: sources.length > 0,
    running: [measurement, ...fusions].some(({ state }) => state === "running"),
  };
}
