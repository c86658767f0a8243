import { answer, api, type Schemas } from "../api/client";
import { inAnalysis } from "../api/queries";

export const tryConcept = (analysisId: string, body: Schemas["TryIn"]) =>
  answer(api.POST("/api/v1/analyses/{analysis_id}/tries", { ...inAnalysis(analysisId), body }));

export const discardTry = (analysis_id: string, try_id: string) =>
  answer(api.DELETE("/api/v1/analyses/{analysis_id}/tries/{try_id}", { params: { path: { analysis_id, try_id } } }));

export const judgePatch = (analysisId: string, body: Schemas["VerdictIn"]) =>
  answer(api.PUT("/api/v1/analyses/{analysis_id}/verdicts", { ...inAnalysis(analysisId), body }));
