import { useSuspenseQueries } from "@tanstack/react-query";
import { count } from "../wording";
import { useMorphometry } from "./links";
import { handcraftedTablesQuery, measurementQuery, studiesQuery } from "./queries";

/** The value that stands for the features measured here, beside the ids of imported tables. */
export const MEASURED = "measured";

/** How far the cohort's morphometry has got, and the handcrafted features that it has. */
export function useStanding() {
  const { cohort } = useMorphometry();
  const [{ data: measurement }, { data: tables }, { data: studies }] = useSuspenseQueries({
    queries: [measurementQuery(cohort.id), handcraftedTablesQuery(cohort.id), studiesQuery(cohort.id)],
  });
  const sources = [
    ...(measurement.result_key ? [{ value: MEASURED, label: "Measured here" }] : []),
    ...tables.filter(({ status }) => status === "ok").map(({ id, name }) => ({ value: id, label: name })),
  ];
  return { measurement, tables, studies, sources };
}

/** Its card among the cohort's steps. */
export function useMorphometryStep() {
  const { links } = useMorphometry();
  const { measurement, studies, sources } = useStanding();
  const features = measurement.result_key ? "Measured" : sources.length ? "Imported" : "Measure outlined structures";
  return {
    title: "Morphometry",
    to: links.root,
    summary: studies.length ? `${features} · ${count(studies.length, "study", "studies")}` : features,
    done: sources.length > 0,
    running: [measurement, ...studies].some(({ state }) => state === "running"),
  };
}
