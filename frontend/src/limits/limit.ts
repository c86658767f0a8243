import type { Schemas } from "../api/client";

export type Limit = Required<Schemas["Limit"]>;
export type ConceptLimit = Required<Schemas["ConceptLimit"]>;

export type Offered = Pick<Schemas["ConceptLimit"], "name" | "source" | "marks">;

export const USUAL_LIMIT: Limit = { drawn: "honoured", include: [], exclude: [], concept: null };

export const limitOf = (settings?: Schemas["AnalysisSettings"]): Limit => ({ ...USUAL_LIMIT, ...settings?.limit });

/** At the middle of the cohort's tissue, which means something before any score is known. */
export function limitBy({ name, source = "text", marks = null }: Offered): ConceptLimit {
  return { name, source, marks, keep: "above", scale: "percentile", value: 50 };
}

/** From an address, which anyone can have cut short. The server checks what is in it. */
export function limitInAddress(text?: string): Limit | undefined {
  try {
    return text ? { ...USUAL_LIMIT, ...(JSON.parse(text) as Limit) } : undefined;
  } catch {
    return undefined;
  }
}
