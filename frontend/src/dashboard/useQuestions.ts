import { useMutation, useSuspenseQuery } from "@tanstack/react-query";
import { answer, api, type Schemas } from "../api/client";
import { inAnalysis } from "../api/queries";
import { partQuery } from "../api/results";
import { useMay } from "../sharing/roles";

/** Which other columns of the table the results are set against. A change shows at once, before it is saved. */
export function useQuestions(analysis: Schemas["AnalysisOut"]) {
  const { data: asked } = useSuspenseQuery(partQuery(analysis, "questions"));
  const mayEdit = useMay("editor");
  const asking = useMutation({
    mutationFn: (body: Schemas["Questions"]) =>
      answer(api.PUT("/api/v1/analyses/{analysis_id}/questions", { ...inAnalysis(analysis.id), body })),
    scope: { id: "questions" },
  });
  const questions = asking.isPending ? asking.variables : asked.questions;
  const ask = (changes: Schemas["Questions"]) => asking.mutate({ ...questions, ...changes });
  return { ...asked, questions, ask, mayEdit, busy: asking.isPending };
}
