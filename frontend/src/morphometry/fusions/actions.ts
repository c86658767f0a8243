import { answer, api, type Schemas } from "../../api/client";
import { inFusion, type Fusion } from "../queries";

/** Also resumes and updates: only what is missing is computed. */
export const startFusion = (id: string) => answer(api.POST("/api/v1/fusions/{fusion_id}/start", inFusion(id)));

export const cancelFusion = (id: string) => answer(api.POST("/api/v1/fusions/{fusion_id}/cancel", inFusion(id)));

export const deleteFusion = (id: string) => answer(api.DELETE("/api/v1/fusions/{fusion_id}", inFusion(id)));

export function changeFusion(fusion: Fusion, changes: Partial<Schemas["FusionIn"]>) {
  const body = { name: fusion.name, outcome_set_id: fusion.outcome_set_id, settings: fusion.settings, ...changes };
  return answer(api.PUT("/api/v1/fusions/{fusion_id}", { ...inFusion(fusion.id), body }));
}
