import { useQueryParams } from "../../app/address";
import type { Cutoffs, Fusion } from "../queries";

export const PAPER: Cutoffs = { least_r: 0.5, most_p: 0.05, top: 288 };

const NAMES = ["embedding", "dimension", "feature", "least_r", "most_p", "top", "by", "order"] as const;

function within(text: string | undefined, least: number, most: number): number | undefined {
  const value = Number(text ?? NaN);
  return value >= least && value <= most ? value : undefined;
}

/** Where the reader is in a fusion study, as the address holds it. It goes to a dimension's map and back. */
export function usePlace(fusion: Fusion) {
  const [params, change] = useQueryParams<(typeof NAMES)[number]>();
  const own = { ...PAPER, ...fusion.settings.cutoffs };
  return {
    params: Object.fromEntries(NAMES.map((name) => [name, params[name]])) as typeof params,
    change,
    embedding: within(params.embedding, 0, Infinity) ?? 0,
    dimension: within(params.dimension, 0, Infinity),
    cutoffs: {
      least_r: within(params.least_r, 0, 1) ?? own.least_r,
      most_p: within(params.most_p, 1e-12, 1) ?? own.most_p,
      top: Math.round(within(params.top, 1, 100_000) ?? own.top),
    },
  };
}
