/** Lengths and areas on a slide, in words. They stay in pixels where it has no scale. */

import { number } from "../../wording";
import type { Point } from "./geometry";

const LONGEST_BAR_PX = 130;

export function length(px: number, mpp: number | null): string {
  if (!mpp) return `${number(px)} px`;
  const um = px * mpp;
  return um < 999.95 ? `${number(um, 1)} µm` : `${number(um / 1000, 2)} mm`;
}

export function area(px2: number, mpp: number | null): string {
  if (!mpp) return `${number(px2)} px²`;
  const um2 = px2 * mpp ** 2;
  return um2 < 100_000 ? `${number(um2)} µm²` : `${number(um2 / 1e6, 3)} mm²`;
}

export const distance = (from: Point, to: Point) => Math.hypot(to.x_px - from.x_px, to.y_px - from.y_px);

/** In square pixels, by the shoelace formula. */
export function enclosed(ring: Point[]): number {
  const twice = ring.reduce((sum, to, i) => sum + ring.at(i - 1)!.x_px * to.y_px - to.x_px * ring.at(i - 1)!.y_px, 0);
  return Math.abs(twice) / 2;
}

/** A scale bar, as long as the largest of 1, 2 or 5 times a power of ten that fits. */
export function barFor(screenMpp: number) {
  const mostUm = LONGEST_BAR_PX * screenMpp;
  const power = 10 ** Math.floor(Math.log10(mostUm));
  const lengthUm = power * ([5, 2].find((step) => step * power <= mostUm) ?? 1);
  return { width: lengthUm / screenMpp, label: length(lengthUm, 1) };
}
