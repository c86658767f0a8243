/** From one number for each patch to coloured squares. */

import type { Schemas } from "../api/client";
import type { Projection } from "./geometry";

/** Viridis. It is safe for colour-blind readers, its high end is no colour of H&E, and it is not the blue to red of risk. */
const STOPS = [
  [68, 1, 84],
  [71, 45, 123],
  [59, 82, 139],
  [44, 114, 142],
  [33, 145, 140],
  [40, 174, 128],
  [94, 201, 98],
  [173, 220, 48],
  [253, 231, 37],
];

/** Opaque RGBA, as the one word that it is in an `ImageData`, whatever the machine's byte order. */
function colourAt(share: number): number {
  const along = share * (STOPS.length - 1);
  const [from, to] = [STOPS[Math.floor(along)]!, STOPS[Math.ceil(along)]!];
  const rgb = from.map((channel, i) => channel + (to[i]! - channel) * (along % 1));
  return new Uint32Array(Uint8ClampedArray.of(...rgb, 255).buffer)[0]!;
}

const PALETTE = Array.from({ length: 256 }, (_, i) => colourAt(i / 255));

export const GRADIENT = `linear-gradient(to right, ${STOPS.map((stop) => `rgb(${stop.join(" ")})`).join(", ")})`;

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

export function heatmapOf({ values, ...squares }: Schemas["PatchMap"]): Heatmap {
  return { ...squares, colours: Uint32Array.from(percentiles(values), (share) => PALETTE[Math.round(255 * share)]!) };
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
