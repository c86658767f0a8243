import { answer, api, type Schemas } from "../../api/client";
import { inStudy, type Study } from "../queries";

/** Also resumes and updates: only what is missing is computed. */
export const startStudy = (id: string) => answer(api.POST("/api/v1/studies/{study_id}/start", inStudy(id)));

export const cancelStudy = (id: string) => answer(api.POST("/api/v1/studies/{study_id}/cancel", inStudy(id)));

export const deleteStudy = (id: string) => answer(api.DELETE("/api/v1/studies/{study_id}", inStudy(id)));

export function changeStudy(study: Study, changes: Partial<Schemas["StudyIn"]>) {
  const body = { name: study.name, outcome_set_id: study.outcome_set_id, settings: study.settings, ...changes };
  return answer(api.PUT("/api/v1/studies/{study_id}", { ...inStudy(study.id), body }));
}
