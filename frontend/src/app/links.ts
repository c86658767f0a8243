/** The address of every screen. */

import type { Schemas } from "../api/client";

export type Square = Pick<Schemas["Patch"], "x_px" | "y_px" | "side_px">;

export const writePatch = ({ x_px, y_px, side_px }: Square) => [x_px, y_px, side_px].join("_");

export type Query = Record<string, string | number | undefined>;

export function withQuery(path: string, query: Query): string {
  const given = Object.entries(query).flatMap(([name, value]) => (value === undefined ? [] : [[name, String(value)]]));
  return given.length ? `${path}?${new URLSearchParams(given)}` : path;
}

export const modelsLink = (view?: "encoders" | "trained" | "dictionaries") => withQuery("/models", { view });

export const auditLogLink = "/audit-log";

export const binLink = "/bin";

export const studyLink = (studyId: string) => `/studies/${studyId}`;

/** With an outcome, and so its cohort, chosen already. */
export const newStudyLink = (outcome?: string) => withQuery("/studies/new", { outcome });

type Viewed = { analysis?: string; concept?: string; layer?: "contribution"; patch?: Square };

export function cohortLinks(cohortId: string) {
  const root = `/cohorts/${cohortId}`;
  return {
    root,
    example: `${root}/example`,
    purge: `${root}/purge`,
    auditLog: `${root}/audit-log`,
    slides: `${root}/slides`,
    features: withQuery(`${root}/slides`, { view: "features" }),
    outcomes: `${root}/outcomes`,
    newOutcome: (table: string) => withQuery(`${root}/outcomes/new`, { table }),
    outcome: (outcomeSetId: string, table?: string) => withQuery(`${root}/outcomes/${outcomeSetId}`, { table }),
    analyses: `${root}/analyses`,
    newAnalysis: `${root}/analyses/new`,
    limitedAnalysis: (like: string, limit: string) => withQuery(`${root}/analyses/new`, { like, limit }),
    analysis: (analysisId: string, concept?: string) => withQuery(`${root}/analyses/${analysisId}`, { concept }),
    patient: (analysisId: string, name: string) => withQuery(`${root}/analyses/${analysisId}/patient`, { name }),
    editAnalysis: (analysisId: string) => `${root}/analyses/${analysisId}/edit`,
    viewer: (slideId: string, { patch, ...shown }: Viewed = {}) =>
      withQuery(`${root}/slides/${slideId}`, {
        ...shown,
        patch: patch && writePatch(patch),
      }),
  };
}
