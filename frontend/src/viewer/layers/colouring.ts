/** From a map's numbers to places on a scale, and from those to colours and a legend. */

import type { Legend } from "../legend/legends";
import type { Layer, PatchMap, Scope } from "./layer";
import { colourAt, KINDS, OTHER_KINDS, percentiles, RAMPS, rgbOf } from "./palettes";

export const STEPS = 256;

export interface Colouring {
  /** For each patch, its entry in the palette, or -1 to leave it out. */
  entries: Float32Array;
  /** RGB, or nothing for what is hidden. */
  palette: (number[] | undefined)[];
  /** Whether the mean of two entries means something. */
  blends: boolean;
}

export interface Placed {
  /** For each patch, from 0 to 1. */
  places: Float32Array;
  /** Zero lies in the middle, and both ends are strong. */
  signed: boolean;
}

export const strengthAt = (place: number, signed: boolean) => (signed ? Math.abs(2 * place - 1) : place);

export function placed({ values, cohort: { low, high, factor } }: PatchMap, signed: boolean, scope: Scope): Placed {
  if (scope === "cohort") {
    const along = (value: number) => (high > low ? (factor * value - low) / (high - low) : 0.5);
    return { signed, places: Float32Array.from(values, (value) => Math.max(0, Math.min(1, along(value)))) };
  }
  if (!signed) return { signed, places: percentiles(values) };
  return {
    signed,
    places: percentiles(values.map(Math.abs)).map((size, i) => 0.5 + (Math.sign(values[i]!) * size) / 2),
  };
}

/** Patches weaker than the threshold, which runs from 0 to 1, are hidden. */
export function coloured(layer: Layer, map: PatchMap, { places, signed }: Placed, scope: Scope, threshold: number) {
  const { ramp, ends, unit } = layer.map!;
  const ending = (end: number) => Number(end.toPrecision(3)).toString().replace("-", "−");
  const note =
    scope === "slide"
      ? `By percentile${signed ? " of size" : ""} within this slide`
      : `One scale for the cohort: ${ending(map.cohort.low)} to ${ending(map.cohort.high)}${unit}`;
  if (map.names.length) return byName(layer, map, places, scope, threshold);

  const palette = Array.from({ length: STEPS }, (_, step) => step / (STEPS - 1)).map((place) =>
    strengthAt(place, signed) < threshold ? undefined : colourAt(RAMPS[ramp], place),
  );
  const hidden: [number, number] = signed ? [0.5 - threshold / 2, 0.5 + threshold / 2] : [0, threshold];
  const colouring: Colouring = { entries: places.map((place) => place * (STEPS - 1)), palette, blends: true };
  return { colouring, legend: { title: layer.title, ramp: { colours: RAMPS[ramp], ends, hidden }, note } as Legend };
}

/** The commonest have colours: those of this slide, or those of the cohort, which are the same on every slide. */
function byName({ title }: Layer, { names, named }: PatchMap, places: Float32Array, scope: Scope, threshold: number) {
  const counts = names.map(() => 0);
  named.forEach((name, patch) => (counts[name]! += Number(places[patch]! >= threshold)));
  const order = [...names.keys()];
  const bySlide = scope === "slide" && names.length > KINDS.length;
  if (bySlide) order.sort((a, b) => counts[b]! - counts[a]!);
  const colourOf = (name: number) => KINDS[order.indexOf(name)] ?? OTHER_KINDS;
  const swatches = order
    .slice(0, KINDS.length)
    .filter((name) => counts[name])
    .map((name) => ({ colour: colourOf(name), label: names[name]! }));
  if (order.slice(KINDS.length).some((name) => counts[name])) swatches.push({ colour: OTHER_KINDS, label: "Others" });
  const colouring: Colouring = {
    entries: places.map((place, patch) => (place < threshold ? -1 : named[patch]!)),
    palette: names.map((_, name) => rgbOf(colourOf(name))),
    blends: false,
  };
  const note = bySlide ? "The commonest on this slide" : "The same colours for the cohort";
  return { colouring, legend: { title, swatches, note } as Legend };
}
