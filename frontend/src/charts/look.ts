/** Figures are built for white paper. This fits one to the theme and to the size of the screen's text. */

import { toRgba, useComputedColorScheme } from "@mantine/core";
import { useSyncExternalStore } from "react";

export interface Look {
  dark: boolean;
  scale: number;
}

const LENGTHS = ["size", "height", "standoff", "t"];

const rootScale = () => parseFloat(getComputedStyle(document.documentElement).fontSize) / 16;

function onResize(listener: () => void) {
  addEventListener("resize", listener);
  return () => removeEventListener("resize", listener);
}

export const useLook = (): Look => ({
  dark: useComputedColorScheme("light", { getInitialValueInEffect: false }) === "dark",
  scale: useSyncExternalStore(onResize, rootScale),
});

/** The same hue, as far from a dark ground as it was from a white one. So a scale keeps its ends and its faint middle. */
function onDark(colour: string): string {
  const { r, g, b } = toRgba(colour);
  const [most, least] = [Math.max(r, g, b), Math.min(r, g, b)];
  // A deep hue that was lifted as far as black is would glare.
  const shift = Math.min(235 - 0.875 * (most + least), most - least > 60 ? 70 : Infinity);
  return `rgb(${[r, g, b].map((part) => Math.round(Math.min(255, Math.max(0, part + shift)))).join(", ")})`;
}

/** A copy. Only attributes that hold colours are recoloured: a concept may well be called "#123456". */
export function restyled<T>(value: T, look: Look, key = ""): T {
  if (Array.isArray(value)) return value.map((one: unknown) => restyled(one, look, key)) as T;
  if (value && typeof value === "object")
    return Object.fromEntries(Object.entries(value).map(([name, one]) => [name, restyled(one, look, name)])) as T;
  if (typeof value === "number" && LENGTHS.includes(key)) return (value * look.scale) as T;
  return look.dark && typeof value === "string" && key.includes("color") && value[0] === "#"
    ? (onDark(value) as T)
    : value;
}
