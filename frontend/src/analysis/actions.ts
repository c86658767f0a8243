import { answer, api, type Schemas } from "../api/client";
import { inAnalysis } from "../api/queries";

/** Also resumes and updates: only what is missing is computed. */
export const startAnalysis = (id: string) => answer(api.POST("/api/v1/analyses/{analysis_id}/start", inAnalysis(id)));

export const runAgain = (id: string) => answer(api.POST("/api/v1/analyses/{analysis_id}/again", inAnalysis(id)));

export const cancelAnalysis = (id: string) => answer(api.POST("/api/v1/analyses/{analysis_id}/cancel", inAnalysis(id)));

export const deleteAnalysis = (id: string) => answer(api.DELETE("/api/v1/analyses/{analysis_id}", inAnalysis(id)));

export const changeAnalysis = (
  { id, name, outcome_set_id, settings }: Schemas["AnalysisOut"],
  changes: Partial<Schemas["AnalysisIn"]>,
) =>
  answer(
    api.PUT("/api/v1/analyses/{analysis_id}", {
      ...inAnalysis(id),
      body: { name, outcome_set_id, settings, ...changes },
    }),
  );
