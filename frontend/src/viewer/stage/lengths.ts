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

/** In square pixels: all that the line goes round, also where it crosses itself. Summed in bands between vertices. */
export function enclosed(ring: Point[]): number {
  const levels = [...new Set(ring.map(({ y_px }) => y_px))].sort((a, b) => a - b);
  return levels.slice(1).reduce((sum, y, i) => sum + (y - levels[i]!) * widthAt(ring, (y + levels[i]!) / 2), 0);
}

function widthAt(ring: Point[], y: number): number {
  const crossings: { x: number; turn: number }[] = [];
  ring.forEach((to, i) => {
    const from = ring.at(i - 1)!;
    if (from.y_px < y === to.y_px < y) return;
    const x = from.x_px + ((y - from.y_px) * (to.x_px - from.x_px)) / (to.y_px - from.y_px);
    crossings.push({ x, turn: Math.sign(to.y_px - from.y_px) });
  });
  crossings.sort((a, b) => a.x - b.x);
  let [width, turns] = [0, 0];
  crossings.forEach(({ x, turn }, i) => {
    if (turns) width += x - crossings[i - 1]!.x;
    turns += turn;
  });
  return width;
}

/** A scale bar, as long as the largest of 1, 2 or 5 times a power of ten that fits. */
export function barFor(screenMpp: number) {
  const mostUm = LONGEST_BAR_PX * screenMpp;
  const power = 10 ** Math.floor(Math.log10(mostUm));
  const lengthUm = power * ([5, 2].find((step) => step * power <= mostUm) ?? 1);
  return { width: lengthUm / screenMpp, label: length(lengthUm, 1) };
}
