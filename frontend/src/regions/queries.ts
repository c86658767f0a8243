/** What is read for a slide's regions and outlines. All of it is let go with the slide. */

import { keepPreviousData, queryOptions, skipToken } from "@tanstack/react-query";
import { answer, api } from "../api/client";
import { unpacked } from "./figures";
import type { Region } from "./region";

/** A dozen controls read each of these, and need not each ask again. */
const OF_THE_SLIDE = { gcTime: 0, refetchOnMount: false } as const;

export const regionsQuery = (slide_id: string) =>
  queryOptions({
    ...OF_THE_SLIDE,
    queryKey: ["regions", slide_id],
    queryFn: async () =>
      (await answer(api.GET("/api/v1/slides/{slide_id}/regions", { params: { path: { slide_id } } }))) as Region[],
  });

export const overlayQuery = (cohort_id: string, slide_id: string) =>
  queryOptions({
    ...OF_THE_SLIDE,
    queryKey: ["outline-overlay", cohort_id, slide_id],
    queryFn: () =>
      answer(
        api.GET("/api/v1/cohorts/{cohort_id}/slides/{slide_id}/outlines", {
          params: { path: { cohort_id, slide_id } },
        }),
      ),
    refetchInterval: ({ state }) => (state.data?.checking ? 1000 : false),
  });

export const packedQuery = (slide_id: string, key?: string | null) =>
  queryOptions({
    ...OF_THE_SLIDE,
    queryKey: ["packed-outlines", slide_id, key],
    queryFn: key
      ? async () => {
          const options = { params: { path: { slide_id, key } }, parseAs: "arrayBuffer" } as const;
          return unpacked(await answer(api.GET("/api/v1/slides/{slide_id}/outlines/{key}/packed", options)));
        }
      : skipToken,
    staleTime: "static",
    structuralSharing: false,
  });

export const supersededQuery = (slide_id: string, key?: string | null) =>
  queryOptions({
    ...OF_THE_SLIDE,
    queryKey: ["superseded", slide_id, key],
    queryFn: key
      ? () =>
          answer(
            api.GET("/api/v1/slides/{slide_id}/outlines/{key}/superseded", { params: { path: { slide_id, key } } }),
          )
      : skipToken,
  });

export const valuesQuery = (slide_id: string, objects?: string | null, outlines?: string | null, feature?: string) =>
  queryOptions({
    ...OF_THE_SLIDE,
    queryKey: ["measured-values", slide_id, objects, outlines, feature],
    queryFn:
      objects && feature
        ? () =>
            answer(
              api.GET("/api/v1/slides/{slide_id}/measured/{objects}", {
                params: { path: { slide_id, objects }, query: { feature, outlines } },
              }),
            )
        : skipToken,
  });

export const scoresQuery = (analysis_id: string, region_id: string, concepts: number) =>
  queryOptions({
    queryKey: ["region-scores", analysis_id, region_id, concepts],
    queryFn: () =>
      answer(
        api.GET("/api/v1/analyses/{analysis_id}/regions/{region_id}", { params: { path: { analysis_id, region_id } } }),
      ),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });

export const exportUrl = (slideId: string, outlines?: string | null) =>
  `/api/v1/slides/${slideId}/regions/geojson${outlines ? `?outlines=${outlines}` : ""}`;
