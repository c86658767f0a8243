import { useQuery, useSuspenseQueries } from "@tanstack/react-query";
import { isCurrent, listed, ofRuns, type Step, type Todo } from "../cohort/standing";
import { count } from "../wording";
import { useMorphometry } from "./links";
import { handcraftedTablesQuery, measurementQuery, fusionsQuery, outlinesQuery } from "./queries";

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

/** Its card among the cohort's steps. It asks for nothing until the user has begun with it. */
export function useMorphometryStep(): Step & { begun: boolean; results?: Todo } {
  const { cohort, links } = useMorphometry();
  const { measurement, tables, fusions, sources } = useStanding();
  const files = useQuery(outlinesQuery(cohort.id)).data?.files ?? [];
  const measuring =
    measurement.state === "new" ? [] : [{ ...measurement, called: "the measurement", to: links.view("measurement") }];
  const runs = ofRuns([
    ...measuring,
    ...fusions.map((one) => ({ ...one, called: `“${one.name}”`, to: links.fusion(one.id) })),
  ]);
  const reading =
    files.filter(({ checking }) => checking).length + tables.filter(({ status }) => status === "checking").length;
  const running = runs.running ?? listed({ "being read": reading });
  const usable = files.filter(({ fitted }) => fitted).length;

  function todo(): Todo | undefined {
    // Fusion studies rest on the measurement.
    const unfinished = ofRuns(measuring).todo ?? runs.todo;
    if (unfinished || running || fusions.length) return unfinished;
    if (sources.length)
      return { text: "Set the features beside an encoder's, in a fusion study.", to: links.newFusion };
    return usable ? { text: "Measure the outlined structures.", to: links.view("measurement") } : undefined;
  }

  const outlined = usable ? `Outlines in ${count(usable, "file")}` : undefined;
  const features = measurement.result_key ? "Measured" : sources.length ? "Imported" : outlined;
  const latest = fusions.findLast(isCurrent);
  return {
    title: "Morphometry",
    to: links.root,
    summary:
      [features, fusions.length && count(fusions.length, "fusion", "fusions")].filter(Boolean).join(" · ") || undefined,
    invitation: "Optional: measure structures",
    done: sources.length > 0,
    running,
    problem: runs.problem,
    todo: todo(),
    // Outlines alone may be there only to limit an analysis.
    begun: measuring.length + sources.length > 0,
    results: latest && { text: `Read the results of “${latest.name}”.`, to: links.fusion(latest.id) },
  };
}
