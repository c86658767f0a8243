/** Which of a slide's patches a limit keeps. The server gives the scores once, and the threshold is applied here. */

import { queryOptions } from "@tanstack/react-query";
import { answer, api, type Schemas } from "../api/client";
import { limitBy, limitOf, type Limit } from "./limit";

type Preview = Schemas["LimitPreview"];
type Concept = Schemas["ConceptLimit"];

export function limitPreviewQuery(analysis: Schemas["AnalysisOut"], slide_id: string, { concept, ...areas }: Limit) {
  const body = { ...areas, concept: concept && limitBy(concept) };
  return queryOptions({
    queryKey: ["limit", analysis.id, analysis.result_key, slide_id, body],
    queryFn: () =>
      answer(
        api.POST("/api/v1/analyses/{analysis_id}/slides/{slide_id}/limit", {
          params: { path: { analysis_id: analysis.id, slide_id } },
          body,
        }),
      ),
    structuralSharing: false,
    gcTime: 0,
  });
}

export function scoreOf({ scale, value }: Concept, percentiles: number[]): number {
  if (scale !== "percentile") return value;
  const [below, above] = [percentiles[Math.floor(value)]!, percentiles[Math.ceil(value)]!];
  return below + (value % 1) * (above - below);
}

export function percentileOf({ scale, value }: Concept, percentiles: number[]): number {
  return scale === "percentile" ? value : Math.min(100, percentiles.filter((score) => score < value).length);
}

export function keptBy({ concept }: Limit, { in_areas, scores, percentiles }: Preview): boolean[] {
  if (!(concept && scores && percentiles)) return in_areas;
  const threshold = scoreOf(concept, percentiles);
  return scores.map(
    (score, patch) =>
      in_areas[patch]! && score !== null && (concept.keep === "below" ? score < threshold : score >= threshold),
  );
}

/** Other areas leave other tissue, with other percentiles. A term's score stays what was previewed. */
export function asPreviewed(limit: Limit, analysis: Schemas["AnalysisOut"], preview?: Preview): Limit {
  const areas = ({ drawn, include, exclude }: Limit) => JSON.stringify([drawn, include, exclude]);
  const sameTissue = !analysis.out_of_date && areas(limit) === areas(limitOf(analysis.settings));
  const { concept } = limit;
  if (sameTissue || concept?.source !== "text" || !preview?.percentiles) return limit;
  const value = Number(scoreOf(concept, preview.percentiles).toFixed(6));
  return { ...limit, concept: { ...concept, scale: "score", value } };
}
