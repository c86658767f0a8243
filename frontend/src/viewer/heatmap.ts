/** From one number for each patch to coloured squares. */

import type { Schemas } from "../api/client";
import type { Projection } from "./geometry";

type Stops = number[][];

export interface Scale {
  /** As CSS. */
  gradient: string;
  palette: number[];
  /** Each value's place along the palette, from 0 to 1. */
  places: (values: number[]) => number[];
}

/** Opaque RGBA, as the one word that it is in an `ImageData`, whatever the machine's byte order. */
function colourAt(stops: Stops, share: number): number {
  const along = share * (stops.length - 1);
  const [from, to] = [stops[Math.floor(along)]!, stops[Math.ceil(along)]!];
  const rgb = from.map((channel, i) => channel + (to[i]! - channel) * (along % 1));
  return new Uint32Array(Uint8ClampedArray.of(...rgb, 255).buffer)[0]!;
}

function scale(colours: string, places: Scale["places"]): Scale {
  const hex = colours.split(" ");
  const stops = hex.map((colour) => colour.match(/\w\w/g)!.map((channel) => parseInt(channel, 16)));
  const palette = Array.from({ length: 256 }, (_, i) => colourAt(stops, i / 255));
  return { gradient: `linear-gradient(to right, ${hex.join(", ")})`, palette, places };
}

export const SCALES = {
  /** Viridis. It is safe for colour-blind readers, its high end is no colour of H&E, and it is not that of risk. */
  amount: scale("#440154 #472d7b #3b528b #2c728e #21918c #28ae80 #5ec962 #addc30 #fde725", percentiles),
  /** Those of the charts. */
  risk: scale("#2166ac #92c5de #f7f7f7 #f4a582 #b2182b", aroundZero),
  class: scale("#1b7837 #a6dba0 #f7f7f7 #c2a5cf #762a83", aroundZero),
};

/** Zero is the middle. The strongest 2% share the ends, so that one patch does not wash out all the others. */
function aroundZero(values: number[]): number[] {
  const sizes = Float64Array.from(values, Math.abs).sort();
  const reach = sizes[Math.floor(0.98 * sizes.length)] || sizes.at(-1) || 1;
  return values.map((value) => 0.5 + Math.max(-1, Math.min(1, value / reach)) / 2);
}

/** From 0 to 1. Equal values share the mean of their ranks, so that a flat map looks flat. */
function percentiles(values: number[]): number[] {
  if (values.length === 1) return [0.5];
  const sorted = Float64Array.from(values).sort();
  const ranks = new Map<number, number>();
  for (let first = 0, last = 0; last < sorted.length; last++) {
    if (sorted[last] === sorted[last + 1]) continue;
    ranks.set(sorted[last]!, (first + last) / 2);
    first = last + 1;
  }
  return values.map((value) => ranks.get(value)! / (values.length - 1));
}

export type Heatmap = Omit<Schemas["PatchMap"], "values"> & { colours: Uint32Array };

export function heatmapOf({ values, ...squares }: Schemas["PatchMap"], { palette, places } = SCALES.amount): Heatmap {
  return { ...squares, colours: Uint32Array.from(places(values), (share) => palette[Math.round(255 * share)]!) };
}

/**
 * Writes the pixels itself: a `fillRect` for each of 50,000 patches takes several frames' time.
 * Each edge is rounded on its own, so that neighbours meet without a seam and no error adds up.
 */
export function paint({ data, width, height }: ImageData, heatmap: Heatmap, { left, top, scale }: Projection) {
  const { side_px, x_px, y_px, colours } = heatmap;
  const pixels = new Uint32Array(data.buffer).fill(0);
  for (let patch = 0; patch < colours.length; patch++) {
    const x0 = Math.round(left + scale * x_px[patch]!);
    const y0 = Math.round(top + scale * y_px[patch]!);
    // A patch that is smaller than a pixel still gets one.
    const x1 = Math.min(Math.max(Math.round(left + scale * (x_px[patch]! + side_px)), x0 + 1), width);
    const y1 = Math.min(Math.max(Math.round(top + scale * (y_px[patch]! + side_px)), y0 + 1), height);
    const colour = colours[patch]!;
    for (let y = Math.max(y0, 0); y < y1; y++) {
      for (let x = Math.max(x0, 0); x < x1; x++) pixels[y * width + x] = colour;
    }
  }
}
