/** Positions and patches as the address holds them: three numbers joined by underscores. */

import type { Square } from "../app/links";
import type { Position } from "./geometry";

function threeNumbers(text = ""): [number, number, number] | undefined {
  const [x = NaN, y = NaN, size = NaN] = text.split("_").map(Number);
  return [x, y, size].every(Number.isFinite) && size > 0 ? [x, y, size] : undefined;
}

export function readPatch(text?: string): Square | undefined {
  const numbers = threeNumbers(text);
  return numbers && { x_px: numbers[0], y_px: numbers[1], side_px: numbers[2] };
}

export function readPosition(text?: string): Position | undefined {
  const numbers = threeNumbers(text);
  return numbers && { x_px: numbers[0], y_px: numbers[1], scale: numbers[2] };
}

export const writePosition = ({ x_px, y_px, scale }: Position) =>
  [Math.round(x_px), Math.round(y_px), Number(scale.toPrecision(4))].join("_");
