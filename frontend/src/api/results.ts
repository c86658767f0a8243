/** What the screens read of a finished analysis, and of a study. */

import { keepPreviousData, queryOptions } from "@tanstack/react-query";
import { answer, api, type Schemas } from "./client";
import { inAnalysis, pollWhile, PREVIEW } from "./queries";

type Analysis = Schemas["AnalysisOut"];

/** The state is part of the key, since an update that only renames patients keeps its `result_key`. */
const keyOf = ({ id, result_key, state }: Partial<Analysis>, ...part: unknown[]) => [
  "results",
  id,
  result_key,
  state,
  ...part,
];

export const resultsQuery = (analysis: Partial<Analysis> & Pick<Analysis, "id">) =>
  queryOptions({
    queryKey: keyOf(analysis),
    queryFn: () => answer(api.GET("/api/v1/analyses/{analysis_id}/results", inAnalysis(analysis.id))),
    refetchInterval: ({ state }) => pollWhile(state.data?.tries.some((one) => one.state === "waiting")),
  });

export const partQuery = <Part extends "reliance" | "trust" | "questions" | "clinic" | "record">(
  analysis: Analysis,
  part: Part,
) => {
  const params = inAnalysis(analysis.id);
  const parts = {
    reliance: () => answer(api.GET("/api/v1/analyses/{analysis_id}/reliance", params)),
    trust: () => answer(api.GET("/api/v1/analyses/{analysis_id}/trust", params)),
    questions: () => answer(api.GET("/api/v1/analyses/{analysis_id}/questions", params)),
    clinic: () => answer(api.GET("/api/v1/analyses/{analysis_id}/clinic", params)),
    record: () => answer(api.GET("/api/v1/analyses/{analysis_id}/record", params)),
  };
  return queryOptions({
    queryKey: keyOf(analysis, part),
    queryFn: parts[part] as () => Promise<Awaited<ReturnType<(typeof parts)[Part]>>>,
  });
};

export const conceptDetailQuery = (analysis: Analysis, name: string) =>
  queryOptions({
    queryKey: keyOf(analysis, "concept", name),
    queryFn: () =>
      answer(
        api.GET("/api/v1/analyses/{analysis_id}/concept", {
          params: { path: { analysis_id: analysis.id }, query: { name } },
        }),
      ),
  });

export const patientQuery = (analysis: Analysis, position: number) =>
  queryOptions({
    queryKey: keyOf(analysis, "patient", position),
    queryFn: () =>
      answer(
        api.GET("/api/v1/analyses/{analysis_id}/patients/{position}", {
          params: { path: { analysis_id: analysis.id, position } },
        }),
      ),
  });

export const nearestQuery = (analysis: Analysis, body: Schemas["Marks"]) =>
  queryOptions({
    queryKey: keyOf(analysis, "nearest", body),
    queryFn: ({ signal }) =>
      answer(api.POST("/api/v1/analyses/{analysis_id}/nearest", { ...inAnalysis(analysis.id), body, signal })),
    ...PREVIEW,
  });

const inAnalysisAt = ({ id }: Analysis, query: Schemas["Spot"]) => ({ params: { path: { analysis_id: id }, query } });

export const patchFactsQuery = (analysis: Analysis, spot: Schemas["Spot"]) =>
  queryOptions({
    queryKey: keyOf(analysis, "patch", spot),
    queryFn: ({ signal }) =>
      answer(api.GET("/api/v1/analyses/{analysis_id}/patch-facts", { ...inAnalysisAt(analysis, spot), signal })),
    staleTime: Infinity,
    gcTime: 10_000,
  });

export const similarQuery = (analysis: Analysis, spot: Schemas["Spot"]) =>
  queryOptions({
    queryKey: keyOf(analysis, "similar", spot),
    queryFn: () => answer(api.GET("/api/v1/analyses/{analysis_id}/similar", inAnalysisAt(analysis, spot))),
    staleTime: "static",
  });

export const inStudy = (study_id: string) => ({ params: { path: { study_id } } });

export const studiesQuery = queryOptions({
  queryKey: ["studies"],
  queryFn: () => answer(api.GET("/api/v1/studies")),
});

export const studyQuery = (studyId: string) =>
  queryOptions({
    queryKey: ["study", studyId],
    queryFn: () => answer(api.GET("/api/v1/studies/{study_id}", inStudy(studyId))),
    refetchInterval: ({ state }) => pollWhile(state.data?.running, 2000),
  });

export const studyResultsQuery = ({ id, result_key }: Schemas["StudyOut"]) =>
  queryOptions({
    queryKey: ["study-results", id, result_key],
    queryFn: () => answer(api.GET("/api/v1/studies/{study_id}/results", inStudy(id))),
    placeholderData: keepPreviousData,
  });

export const studyPreviewQuery = (body: Schemas["StudyDraft"]) =>
  queryOptions({
    queryKey: ["study-preview", body],
    queryFn: ({ signal }) => answer(api.POST("/api/v1/studies/preview", { body, signal })),
    ...PREVIEW,
  });
