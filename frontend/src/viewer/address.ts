/** The viewer's state as the address holds it. The second pane's `layer` is `layer2`, and so on. */

import { useQueryParams } from "../app/address";
import type { Square } from "../app/links";
import type { Point, Position } from "./stage/geometry";

export const MOST_PANES = 4;

export const ofPane = (name: string, pane: number) => (pane ? `${name}${pane + 1}` : name);

export function usePaneParams<Name extends string>(pane: number) {
  const [all, changeAll] = useQueryParams<string>();
  const params = new Proxy({}, { get: (_, name: string) => all[ofPane(name, pane)] });
  const change = (changes: Partial<Record<Name, string | null>>) =>
    changeAll(
      Object.fromEntries(
        Object.entries<string | null | undefined>(changes).map(([name, value]) => [ofPane(name, pane), value]),
      ),
    );
  return [params as Partial<Record<Name, string>>, change] as const;
}

/** A whole number within bounds, or nothing. */
export function readWhole(text: string | undefined, least: number, most: number): number | undefined {
  const value = Number(text || NaN);
  return Number.isInteger(value) && value >= least && value <= most ? value : undefined;
}

function numbers(text = ""): [number, number, number, number] | undefined {
  const [x = NaN, y = NaN, size = NaN, degrees = 0] = text.split("_").map(Number);
  return [x, y, size, degrees].every(Number.isFinite) && size > 0 ? [x, y, size, degrees] : undefined;
}

export function readPatch(text?: string): Square | undefined {
  const read = numbers(text);
  return read && { x_px: read[0], y_px: read[1], side_px: read[2] };
}

export function readPosition(text?: string): Position | undefined {
  const read = numbers(text);
  return read && { x_px: read[0], y_px: read[1], scale: read[2], degrees: read[3] };
}

export function writePosition({ x_px, y_px, scale, degrees }: Position): string {
  const turn = Number(degrees.toFixed(1));
  return [Math.round(x_px), Math.round(y_px), Number(scale.toPrecision(4)), ...(turn ? [turn] : [])].join("_");
}

export function readSpot(text = "") {
  const [slide_id, x, y] = text.match(/^([\da-f-]{36})_(-?\d+)_(-?\d+)$/)?.slice(1) ?? [];
  return slide_id ? { slide_id, x_px: Number(x), y_px: Number(y) } : undefined;
}

export const writeSpot = (slideId: string, { x_px, y_px }: Point) => [slideId, x_px, y_px].join("_");
