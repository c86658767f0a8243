/** The address of every screen. */

import type { Schemas } from "../api/client";

export type Square = Pick<Schemas["Patch"], "x_px" | "y_px" | "side_px">;

function withQuery(path: string, query: Record<string, string | undefined>): string {
  const given = Object.entries(query).filter((entry): entry is [string, string] => entry[1] !== undefined);
  return given.length ? `${path}?${new URLSearchParams(given)}` : path;
}

export const modelsLink = (view?: "encoders" | "trained") => withQuery("/models", { view });

export function cohortLinks(cohortId: string) {
  const root = `/cohorts/${cohortId}`;
  return {
    root,
    example: `${root}/example`,
    slides: `${root}/slides`,
    features: withQuery(`${root}/slides`, { view: "features" }),
    outcomes: `${root}/outcomes`,
    newOutcome: (table: string) => withQuery(`${root}/outcomes/new`, { table }),
    outcome: (outcomeSetId: string, table?: string) => withQuery(`${root}/outcomes/${outcomeSetId}`, { table }),
    analyses: `${root}/analyses`,
    newAnalysis: `${root}/analyses/new`,
    analysis: (analysisId: string, concept?: string) => withQuery(`${root}/analyses/${analysisId}`, { concept }),
    editAnalysis: (analysisId: string) => `${root}/analyses/${analysisId}/edit`,
    viewer: (slideId: string, { patch, ...shown }: { analysis?: string; concept?: string; patch?: Square } = {}) =>
      withQuery(`${root}/slides/${slideId}`, {
        ...shown,
        patch: patch && [patch.x_px, patch.y_px, patch.side_px].join("_"),
      }),
  };
}
