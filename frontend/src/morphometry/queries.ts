/** What the screens of morphometry read, and when each thing is read again. */

import { keepPreviousData, queryOptions } from "@tanstack/react-query";
import { answer, api, type Schemas } from "../api/client";
import { inCohort } from "../api/queries";
import type { paths } from "../api/schema";

export type Study = Schemas["StudyOut"];
export type Cutoffs = Required<Schemas["PairCutoffs"]>;
export type Validation = NonNullable<paths["/api/v1/studies/{study_id}/prediction"]["get"]["parameters"]["query"]>;

const whileBusy = (busy: unknown, items = 0) => (busy ? 1000 + 2 * items : false);
const isChecking = ({ status }: { status: string }) => status === "checking";

export const inStudy = (study_id: string) => ({ params: { path: { study_id } } });

export const outlinesQuery = (cohortId: string) =>
  queryOptions({
    queryKey: ["outlines", cohortId],
    queryFn: () => answer(api.GET("/api/v1/cohorts/{cohort_id}/outlines", inCohort(cohortId))),
    refetchInterval: ({ state: { data } }) =>
      whileBusy(
        data?.files.some(({ checking }) => checking),
        data?.files.length,
      ),
  });

export const segmentersQuery = queryOptions({
  queryKey: ["segmenters"],
  queryFn: () => answer(api.GET("/api/v1/segmenters")),
  refetchInterval: ({ state }) => whileBusy(state.data?.some(isChecking)),
});

export const definitionsQuery = queryOptions({
  queryKey: ["definitions"],
  queryFn: () => answer(api.GET("/api/v1/definitions")),
  staleTime: "static",
});

export const measurementQuery = (cohortId: string) =>
  queryOptions({
    queryKey: ["measurement", cohortId],
    queryFn: () => answer(api.GET("/api/v1/cohorts/{cohort_id}/measurement", inCohort(cohortId))),
    refetchInterval: ({ state }) => whileBusy(state.data?.state === "running"),
  });

/** Null until something is measured. */
export const measuredQuery = (cohortId: string, resultKey: string | null) =>
  queryOptions({
    queryKey: ["measured", cohortId, resultKey],
    queryFn: () =>
      resultKey ? answer(api.GET("/api/v1/cohorts/{cohort_id}/measurement/results", inCohort(cohortId))) : null,
    staleTime: "static",
  });

export const handcraftedTablesQuery = (cohortId: string) =>
  queryOptions({
    queryKey: ["handcrafted-tables", cohortId],
    queryFn: () => answer(api.GET("/api/v1/cohorts/{cohort_id}/handcrafted-tables", inCohort(cohortId))),
    refetchInterval: ({ state }) => whileBusy(state.data?.some(isChecking)),
  });

export const joinQuery = (analysis_id: string, query: { score: number; feature?: string; table?: string }) =>
  queryOptions({
    queryKey: ["join", analysis_id, query],
    queryFn: () =>
      answer(api.GET("/api/v1/analyses/{analysis_id}/morphometry", { params: { path: { analysis_id }, query } })),
    placeholderData: keepPreviousData,
  });

export const studiesQuery = (cohortId: string) =>
  queryOptions({
    queryKey: ["studies", cohortId],
    queryFn: () => answer(api.GET("/api/v1/cohorts/{cohort_id}/studies", inCohort(cohortId))),
    refetchInterval: ({ state }) => whileBusy(state.data?.some((study) => study.state === "running")),
  });

export const studyQuery = (studyId: string) =>
  queryOptions({
    queryKey: ["study", studyId],
    queryFn: () => answer(api.GET("/api/v1/studies/{study_id}", inStudy(studyId))),
    refetchInterval: ({ state }) => whileBusy(state.data?.state === "running"),
  });

export const studyPreviewQuery = (cohortId: string, body: Schemas["StudyDraft"]) =>
  queryOptions({
    queryKey: ["study-preview", cohortId, body],
    queryFn: ({ signal }) =>
      answer(api.POST("/api/v1/cohorts/{cohort_id}/studies/preview", { ...inCohort(cohortId), body, signal })),
    // What stands in the way may be a check that is still running.
    refetchInterval: ({ state }) => state.data?.counts === null && 3000,
    placeholderData: keepPreviousData,
    gcTime: 0,
    meta: { preview: true },
  });

/** What a study found never changes under one `result_key`. */
const found = <T>({ id, result_key }: Study, what: unknown[], queryFn: (signal: AbortSignal) => Promise<T>) =>
  queryOptions({
    queryKey: ["study-found", id, result_key, ...what],
    queryFn: ({ signal }) => queryFn(signal),
    staleTime: "static",
    gcTime: 60_000,
  });

export const studyResultsQuery = (study: Study) =>
  found(study, ["results"], () => answer(api.GET("/api/v1/studies/{study_id}/results", inStudy(study.id))));

export const explanationQuery = (study: Study, embedding: number, query: Cutoffs) =>
  found(study, ["explanation", embedding, query], (signal) =>
    answer(
      api.GET("/api/v1/studies/{study_id}/embeddings/{embedding}", {
        params: { path: { study_id: study.id, embedding }, query },
        signal,
      }),
    ),
  );

export const dimensionQuery = (study: Study, embedding: number, dimension: number, feature?: string) =>
  found(study, ["dimension", embedding, dimension, feature], () =>
    answer(
      api.GET("/api/v1/studies/{study_id}/embeddings/{embedding}/dimensions/{dimension}", {
        params: { path: { study_id: study.id, embedding, dimension }, query: { feature } },
      }),
    ),
  );

export const dimensionMapQuery = (study: Study, embedding: number, dimension: number, slide_id: string) =>
  found(study, ["map", embedding, dimension, slide_id], () =>
    answer(
      api.GET("/api/v1/studies/{study_id}/embeddings/{embedding}/dimensions/{dimension}/slides/{slide_id}", {
        params: { path: { study_id: study.id, embedding, dimension, slide_id } },
      }),
    ),
  );

export const predictionQuery = (study: Study, query: Validation) =>
  found(study, ["prediction", query], () =>
    answer(api.GET("/api/v1/studies/{study_id}/prediction", { params: { path: { study_id: study.id }, query } })),
  );
