/** The colours of structures by a measured feature, with their legend. */

import type { Schemas } from "../api/client";
import type { Scope } from "../viewer/layers/layer";
import { colourAt, OTHER_KINDS, percentiles, RAMPS } from "../viewer/layers/palettes";
import type { Legend } from "../viewer/legend/legends";
import type { Look } from "./painter";

const STEPS = 64;
const RAMP = Array.from({ length: STEPS }, (_, step) => ({
  colour: `rgb(${colourAt(RAMPS.amount, step / (STEPS - 1)).join(" ")})`,
  fill: 1,
}));
const UNMEASURED: Look = { colour: OTHER_KINDS, fill: 0 };

type Measure = Omit<Schemas["Measure"], "usual"> & { usual: number[] | null };

/** For each value, from 0 to 1, or NaN where there is none. */
export function placesOf(values: (number | null)[], { usual }: Measure, scope: Scope): Float32Array {
  if (scope === "cohort" && usual) {
    const [low, high] = usual as [number, number];
    const along = (value: number) => (high > low ? Math.max(0, Math.min(1, (value - low) / (high - low))) : 0.5);
    return Float32Array.from(values, (value) => (value === null ? NaN : along(value)));
  }
  const ranks = percentiles(values.filter((value) => value !== null));
  let next = 0;
  return Float32Array.from(values, (value) => (value === null ? NaN : ranks[next++]!));
}

/** The threshold runs from 0 to 1. */
export function lookAt(place: number, threshold: number): Look | undefined {
  if (Number.isNaN(place)) return threshold ? undefined : UNMEASURED;
  return place < threshold ? undefined : RAMP[Math.round(place * (STEPS - 1))];
}

export function legendOf(
  measure: Measure,
  values: (number | null)[],
  scope: Scope,
  threshold: number,
  unmeasured: boolean,
): Legend {
  const given = values.filter((value) => value !== null);
  const own = [given.reduce((a, b) => Math.min(a, b), Infinity), given.reduce((a, b) => Math.max(a, b), -Infinity)];
  const [low, high] = (scope === "cohort" ? measure.usual! : own).map((end) =>
    Number.isFinite(end) ? end.toLocaleString("en-GB", { maximumSignificantDigits: 3 }) : "",
  );
  return {
    title: measure.unit ? `${measure.title} (${measure.unit})` : measure.title,
    ramp: { colours: RAMPS.amount, ends: [low!, high!], hidden: [0, threshold] },
    swatches: unmeasured && !threshold ? [{ colour: OTHER_KINDS, label: "Not measured" }] : [],
    note: scope === "cohort" ? "One scale for the cohort" : "By percentile within this slide",
  };
}
