/** What the screens of morphometry read, and when each thing is read again. */

import { keepPreviousData, queryOptions } from "@tanstack/react-query";
import { answer, api, type Schemas } from "../api/client";
import { inCohort } from "../api/queries";
import type { paths } from "../api/schema";

export type Fusion = Schemas["FusionOut"];
export type Cutoffs = Required<Schemas["PairCutoffs"]>;
export type Validation = NonNullable<paths["/api/v1/fusions/{fusion_id}/prediction"]["get"]["parameters"]["query"]>;

const whileBusy = (busy: unknown, items = 0) => (busy ? 1000 + 2 * items : false);
const isChecking = ({ status }: { status: string }) => status === "checking";

export const inFusion = (fusion_id: string) => ({ params: { path: { fusion_id } } });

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

export const fusionsQuery = (cohortId: string) =>
  queryOptions({
    queryKey: ["fusions", cohortId],
    queryFn: () => answer(api.GET("/api/v1/cohorts/{cohort_id}/fusions", inCohort(cohortId))),
    refetchInterval: ({ state }) => whileBusy(state.data?.some((fusion) => fusion.state === "running")),
  });

export const fusionQuery = (fusionId: string) =>
  queryOptions({
    queryKey: ["fusion", fusionId],
    queryFn: () => answer(api.GET("/api/v1/fusions/{fusion_id}", inFusion(fusionId))),
    refetchInterval: ({ state }) => whileBusy(state.data?.state === "running"),
  });

export const fusionPreviewQuery = (cohortId: string, body: Schemas["FusionDraft"]) =>
  queryOptions({
    queryKey: ["fusion-preview", cohortId, body],
    queryFn: ({ signal }) =>
      answer(api.POST("/api/v1/cohorts/{cohort_id}/fusions/preview", { ...inCohort(cohortId), body, signal })),
    // What stands in the way may be a check that is still running.
    refetchInterval: ({ state }) => state.data?.counts === null && 3000,
    placeholderData: keepPreviousData,
    gcTime: 0,
    meta: { preview: true },
  });

/** What a fusion study found never changes under one `result_key`. */
const found = <T>({ id, result_key }: Fusion, what: unknown[], queryFn: (signal: AbortSignal) => Promise<T>) =>
  queryOptions({
    queryKey: ["fusion-found", id, result_key, ...what],
    queryFn: ({ signal }) => queryFn(signal),
    staleTime: "static",
    gcTime: 60_000,
  });

export const fusionResultsQuery = (fusion: Fusion) =>
  found(fusion, ["results"], () => answer(api.GET("/api/v1/fusions/{fusion_id}/results", inFusion(fusion.id))));

export const explanationQuery = (fusion: Fusion, embedding: number, query: Cutoffs) =>
  found(fusion, ["explanation", embedding, query], (signal) =>
    answer(
      api.GET("/api/v1/fusions/{fusion_id}/embeddings/{embedding}", {
        params: { path: { fusion_id: fusion.id, embedding }, query },
        signal,
      }),
    ),
  );

export const dimensionQuery = (fusion: Fusion, embedding: number, dimension: number, feature?: string) =>
  found(fusion, ["dimension", embedding, dimension, feature], () =>
    answer(
      api.GET("/api/v1/fusions/{fusion_id}/embeddings/{embedding}/dimensions/{dimension}", {
        params: { path: { fusion_id: fusion.id, embedding, dimension }, query: { feature } },
      }),
    ),
  );

export const predictionQuery = (fusion: Fusion, query: Validation) =>
  found(fusion, ["prediction", query], () =>
    answer(api.GET("/api/v1/fusions/{fusion_id}/prediction", { params: { path: { fusion_id: fusion.id }, query } })),
  );
