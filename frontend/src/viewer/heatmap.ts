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
const SHADES = 64;

function colourAt(share: number): string {
  const along = share * (STOPS.length - 1);
  const [from, to] = [STOPS[Math.floor(along)]!, STOPS[Math.ceil(along)]!];
  return `rgb(${from.map((channel, i) => Math.round(channel + (to[i]! - channel) * (along % 1))).join(" ")})`;
}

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

export interface Heatmap {
  side_px: number;
  /** Grouped by colour, since changing it costs the canvas more than a square does. */
  shades: { colour: string; corners: { x_px: number; y_px: number }[] }[];
}

export function heatmapOf({ side_px, x_px, y_px, values }: Schemas["PatchMap"]): Heatmap {
  const shades: Heatmap["shades"] = Array.from({ length: SHADES }, (_, i) => ({
    colour: colourAt(i / (SHADES - 1)),
    corners: [],
  }));
  percentiles(values).forEach((share, i) =>
    shades[Math.round(share * (SHADES - 1))]!.corners.push({ x_px: x_px[i]!, y_px: y_px[i]! }),
  );
  return { side_px, shades };
}

/** Each edge is rounded by itself to a whole pixel: neighbours then meet without a seam, and no error adds up. */
export function paint(
  context: CanvasRenderingContext2D,
  { side_px, shades }: Heatmap,
  { left, top, scale }: Projection,
) {
  const { width, height } = context.canvas;
  context.clearRect(0, 0, width, height);
  for (const { colour, corners } of shades) {
    context.fillStyle = colour;
    for (const { x_px, y_px } of corners) {
      const x0 = Math.round(left + scale * x_px);
      const y0 = Math.round(top + scale * y_px);
      const x1 = Math.round(left + scale * (x_px + side_px));
      const y1 = Math.round(top + scale * (y_px + side_px));
      if (x1 < 0 || y1 < 0 || x0 > width || y0 > height) continue;
      context.fillRect(x0, y0, Math.max(x1 - x0, 1), Math.max(y1 - y0, 1));
    }
  }
}
