import { useSuspenseQueries } from "@tanstack/react-query";
import { featureSetsQuery, slidesQuery } from "../api/queries";
import { tallyFiles } from "../features/sets";
import { tally } from "../slides/statuses";

/** The cohort's slides and features. `standing` changes whenever one arrives or is through its check. */
export function useInputs(cohortId: string) {
  const [{ data: slides }, { data: featureSets }] = useSuspenseQueries({
    queries: [slidesQuery(cohortId), featureSetsQuery(cohortId)],
  });
  return {
    slides,
    featureSets,
    standing: [tally(slides), tallyFiles(featureSets)],
    onlyFeatures: featureSets.length > 0 && !slides.length,
  };
}
