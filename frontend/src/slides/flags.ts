import type { Schemas } from "../api/client";
import type { Slide } from "./statuses";

export type Flag = { kind: Schemas["Flag"]["kind"] | "damaged" | "ink"; text?: string };
export type Flags = Map<string, Flag[]>;

export const FLAGS: Record<Flag["kind"], { label: string; color: string }> = {
  missing: { label: "File missing", color: "red" },
  changed: { label: "File changed", color: "red" },
  comparing: { label: "Comparing files", color: "gray" },
  other_patient: { label: "Under two patients", color: "red" },
  copy: { label: "Duplicate", color: "orange" },
  unusual_scale: { label: "Unusual scale", color: "orange" },
  damaged: { label: "Partly damaged", color: "orange" },
  ink: { label: "Pen marks", color: "gray" },
};

/** Less than one dot of a pen. */
const NOTABLE_INK_MM2 = 0.05;

export const hasInk = (slide: Slide) => (slide.ink_mm2 ?? 0) >= NOTABLE_INK_MM2;

export const isAstray = ({ kind }: Flag) => kind === "missing" || kind === "changed";

/** The slide has passed its check, and yet is not ready. */
export const isBlocking = (flag: Flag) => isAstray(flag) || flag.kind === "other_patient";

/** What the server has noticed, and what each slide's own check found, by the slide's id. */
export function flagsOf(slides: Slide[], noticed: Schemas["Flag"][]): Flags {
  const flags: Flags = new Map();
  const add = (id: string, flag: Flag) => flags.set(id, [...(flags.get(id) ?? []), flag]);
  for (const flag of noticed) add(flag.slide_id, flag);
  for (const slide of slides) {
    const damaged = Math.ceil(100 * slide.damaged_share);
    if (damaged) add(slide.id, { kind: "damaged", text: `About ${damaged}% of it does not decode, and is skipped.` });
    if (hasInk(slide)) add(slide.id, { kind: "ink" });
  }
  return flags;
}
