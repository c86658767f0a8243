import { answer, api, type Schemas } from "../api/client";
import { inCohort } from "../api/queries";

export type FeatureSet = Schemas["FeatureSetOut"];
export type FeatureFile = Schemas["FeatureFileOut"];

const inSet = (feature_set_id: string) => ({ params: { path: { feature_set_id } } });

export const createSet = (cohortId: string, name: string) =>
  answer(api.POST("/api/v1/cohorts/{cohort_id}/feature-sets", { ...inCohort(cohortId), body: { name } }));

export const changeSet = ({ id, name, encoder, layout }: FeatureSet, changes: Partial<Schemas["FeatureSetIn"]>) =>
  answer(
    api.PUT("/api/v1/feature-sets/{feature_set_id}", { ...inSet(id), body: { name, encoder, layout, ...changes } }),
  );

export const deleteSet = (id: string) => answer(api.DELETE("/api/v1/feature-sets/{feature_set_id}", inSet(id)));

export const importFiles = (id: string, paths: string[]) =>
  answer(api.POST("/api/v1/feature-sets/{feature_set_id}/files", { ...inSet(id), body: { paths } }));

export async function removeFiles(files: FeatureFile[]) {
  for (const { id } of files)
    await answer(api.DELETE("/api/v1/feature-files/{file_id}", { params: { path: { file_id: id } } }));
}

export function tallyFiles(sets: FeatureSet[]): Record<FeatureFile["status"], number> {
  const counts = { ok: 0, checking: 0, refused: 0 };
  for (const { status } of sets.flatMap(({ files }) => files)) counts[status] += 1;
  return counts;
}
