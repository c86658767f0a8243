import type { Schemas } from "../api/client";

export type Limit = Required<Schemas["Limit"]>;
export type ConceptLimit = Required<Schemas["ConceptLimit"]>;

export const USUAL_LIMIT: Limit = { drawn: "honoured", include: [], exclude: [], concept: null };

export const limitOf = (settings?: Schemas["AnalysisSettings"]): Limit => ({ ...USUAL_LIMIT, ...settings?.limit });

/** At the middle of the cohort's tissue, which means something before any score is known. */
export function limitBy(concept: Pick<Schemas["ConceptLimit"], "name" | "source" | "marks">): ConceptLimit {
  return { source: "text", marks: null, keep: "above", scale: "percentile", value: 50, ...concept };
}

/** From the form's address, which anyone can have cut short. The server checks what is in it. */
export function limitInAddress(text?: string): Limit | undefined {
  try {
    return text ? { ...USUAL_LIMIT, ...(JSON.parse(text) as Limit) } : undefined;
  } catch {
    return undefined;
  }
}
