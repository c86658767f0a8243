import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { Schemas } from "../api/client";
import { studyResultsQuery } from "../api/results";

/** Asks once at a time: analyses can finish faster than the server puts a study together, and requests would pile up. */
export function useResults(study: Schemas["StudyOut"]) {
  const [asked, ask] = useState(study.result_key);
  const {
    data: results,
    error,
    isFetching,
    isPlaceholderData,
  } = useQuery({ ...studyResultsQuery({ ...study, result_key: asked }), enabled: asked !== null });
  if (asked !== study.result_key && !isFetching) ask(study.result_key);
  return { results, error, behind: asked !== study.result_key || isPlaceholderData };
}
