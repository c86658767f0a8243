/** Everything that the screens read, and when each thing is read again. */

import { keepPreviousData, queryOptions } from "@tanstack/react-query";
import { isInstalling } from "../models/encoders";
import { refreshed } from "../slides/changes";
import { isChecking, type Slide } from "../slides/statuses";
import { answer, api, type Schemas } from "./client";
import type { paths } from "./schema";

export const pollWhile = (busy: unknown, everyMs = 1000) => (busy ? everyMs : false);

/** A list of thousands is dear to make, so it is asked for less often. */
const pollWhileChecking = (items: { status: string }[] = []) =>
  pollWhile(
    items.some(({ status }) => status === "checking"),
    1000 + 2 * items.length,
  );

/** A preview follows a form as it is filled in. The last one stays on the screen until the next arrives. */
export const PREVIEW = { placeholderData: keepPreviousData, gcTime: 0, meta: { preview: true } };

export const inCohort = (cohort_id: string) => ({ params: { path: { cohort_id } } });
export const inAnalysis = (analysis_id: string) => ({ params: { path: { analysis_id } } });
export const inSlide = (slide_id: string) => ({ params: { path: { slide_id } } });

export const cohortsQuery = queryOptions({
  queryKey: ["cohorts"],
  queryFn: () => answer(api.GET("/api/v1/cohorts")),
});

export const cohortQuery = (cohortId: string) =>
  queryOptions({
    queryKey: ["cohort", cohortId],
    queryFn: () => answer(api.GET("/api/v1/cohorts/{cohort_id}", inCohort(cohortId))),
    refetchInterval: ({ state }) => pollWhile(state.data?.simulation && !state.data.simulation.error),
  });

/** After the first time only what has changed is fetched, so thousands of slides can be watched. */
export const slidesQuery = (cohortId: string) =>
  queryOptions({
    queryKey: ["slides", cohortId],
    queryFn: async ({ client, queryKey }): Promise<Slide[]> =>
      (await refreshed(cohortId, client.getQueryData<Slide[]>(queryKey) ?? [])) ??
      answer(api.GET("/api/v1/cohorts/{cohort_id}/slides", inCohort(cohortId))),
    refetchInterval: ({ state }) => pollWhile(state.data?.some(isChecking)),
  });

const isComparing = (flags: Schemas["Flag"][] = []) => flags.some(({ kind }) => kind === "comparing");

/** Files move without anyone saying so. Copies show once the checks are through, which `settled` tells. */
export const slideFlagsQuery = (cohortId: string, settled: boolean) =>
  queryOptions({
    queryKey: ["slide-flags", cohortId, settled],
    async queryFn({ client, queryKey }): Promise<Schemas["Flag"][]> {
      const flags = await answer(api.GET("/api/v1/cohorts/{cohort_id}/slides/flags", inCohort(cohortId)));
      // A slide that has found its file may be checked again.
      if (isComparing(client.getQueryData(queryKey))) void client.invalidateQueries(slidesQuery(cohortId));
      return flags;
    },
    refetchInterval: ({ state }) => pollWhile(isComparing(state.data), 1500) || 30_000,
    placeholderData: keepPreviousData,
  });

export const slideQuery = (slideId: string) =>
  queryOptions({
    queryKey: ["slide", slideId],
    queryFn: () => answer(api.GET("/api/v1/slides/{slide_id}", inSlide(slideId))),
    refetchInterval: ({ state }) => pollWhile(state.data?.status === "checking"),
  });

export type FileKind = NonNullable<paths["/api/v1/folders"]["get"]["parameters"]["query"]>["kind"];

export const folderQuery = (kind: FileKind, path?: string) =>
  queryOptions({
    queryKey: ["folder", kind, path],
    queryFn: () => answer(api.GET("/api/v1/folders", { params: { query: { kind, path } } })),
  });

export const featureSetsQuery = (cohortId: string) =>
  queryOptions({
    queryKey: ["feature-sets", cohortId],
    queryFn: () => answer(api.GET("/api/v1/cohorts/{cohort_id}/feature-sets", inCohort(cohortId))),
    refetchInterval: ({ state: { data = [] } }) => pollWhileChecking(data.flatMap(({ files }) => files)),
  });

export const modelsQuery = queryOptions({
  queryKey: ["models"],
  queryFn: () => answer(api.GET("/api/v1/models")),
  refetchInterval: ({ state }) => pollWhileChecking(state.data),
});

export const tablesQuery = (cohortId: string) =>
  queryOptions({
    queryKey: ["tables", cohortId],
    queryFn: () => answer(api.GET("/api/v1/cohorts/{cohort_id}/tables", inCohort(cohortId))),
  });

export const tableQuery = (table_id: string, sheet?: string | null) =>
  queryOptions({
    queryKey: ["table", table_id, sheet],
    queryFn: () => answer(api.GET("/api/v1/tables/{table_id}", { params: { path: { table_id }, query: { sheet } } })),
    staleTime: "static",
  });

export const outcomeSetsQuery = (cohortId: string) =>
  queryOptions({
    queryKey: ["outcome-sets", cohortId],
    queryFn: () => answer(api.GET("/api/v1/cohorts/{cohort_id}/outcome-sets", inCohort(cohortId))),
  });

/** `slides` says how the cohort's slides stand, so that the matching follows those that are still arriving. */
export const outcomePreviewQuery = (cohortId: string, body: Schemas["OutcomeSource"], slides: unknown) =>
  queryOptions({
    queryKey: ["outcome-preview", cohortId, body, slides],
    queryFn: ({ signal }) =>
      answer(api.POST("/api/v1/cohorts/{cohort_id}/outcome-sets/preview", { ...inCohort(cohortId), body, signal })),
    ...PREVIEW,
  });

export const encodersQuery = queryOptions({
  queryKey: ["encoders"],
  queryFn: () => answer(api.GET("/api/v1/encoders")),
  refetchInterval: ({ state }) =>
    pollWhile(state.data?.encoders.some(isInstalling)) || pollWhile(!state.data?.device, 3000),
});

export const dictionariesQuery = queryOptions({
  queryKey: ["dictionaries"],
  queryFn: () => answer(api.GET("/api/v1/dictionaries")),
});

export const conceptsQuery = (cohortId: string) =>
  queryOptions({
    queryKey: ["concepts", cohortId],
    queryFn: () => answer(api.GET("/api/v1/cohorts/{cohort_id}/concepts", inCohort(cohortId))),
  });

export const analysisPreviewQuery = (cohortId: string, body: Schemas["Draft"], slides: unknown, changing?: string) =>
  queryOptions({
    queryKey: ["analysis-preview", cohortId, body, slides, changing],
    queryFn: ({ signal }) =>
      answer(
        api.POST("/api/v1/cohorts/{cohort_id}/analyses/preview", {
          params: { path: { cohort_id: cohortId }, query: { changing } },
          body,
          signal,
        }),
      ),
    ...PREVIEW,
  });

export const analysesQuery = (cohortId: string) =>
  queryOptions({
    queryKey: ["analyses", cohortId],
    queryFn: () => answer(api.GET("/api/v1/cohorts/{cohort_id}/analyses", inCohort(cohortId))),
    refetchInterval: ({ state }) =>
      pollWhile(
        state.data?.some((analysis) => analysis.state === "running"),
        2000,
      ),
  });

export const analysisQuery = (analysisId: string) =>
  queryOptions({
    queryKey: ["analysis", analysisId],
    queryFn: () => answer(api.GET("/api/v1/analyses/{analysis_id}", inAnalysis(analysisId))),
    refetchInterval: ({ state }) => pollWhile(state.data?.state === "running"),
  });
