import {
  IconCheck,
  IconCircleDashed,
  IconFileAlert,
  IconHourglass,
  IconRulerMeasure,
  type Icon,
} from "@tabler/icons-react";
import type { Schemas } from "../api/client";

export type Slide = Schemas["SlideOut"];
export type Status = Slide["status"];

/** Each differs in its words, its colour and its icon. */
export const STATUSES: Record<Status, { label: string; color: string; icon: Icon }> = {
  ok: { label: "Ready", color: "sage", icon: IconCheck },
  checking: { label: "Checking", color: "gray", icon: IconHourglass },
  needs_scale: { label: "Needs a scale", color: "orange", icon: IconRulerMeasure },
  no_tissue: { label: "No tissue", color: "violet", icon: IconCircleDashed },
  unreadable: { label: "Unreadable", color: "red.8", icon: IconFileAlert },
};

export const isChecking = ({ status }: Slide) => status === "checking";

export const isHeld = ({ status }: Slide) => status === "needs_scale";

export function tally(slides: Slide[]): Record<Status, number> {
  const counts = { ok: 0, checking: 0, needs_scale: 0, no_tissue: 0, unreadable: 0 };
  for (const { status } of slides) counts[status] += 1;
  return counts;
}
