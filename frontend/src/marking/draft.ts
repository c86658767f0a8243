/** The patches that are being marked as a concept. They follow the user between the galleries and the viewer. */

import { useSessionStorage } from "@mantine/hooks";
import type { Schemas } from "../api/client";
import type { Square } from "../app/links";
import { useMay } from "../sharing/roles";

export type Kind = "examples" | "counter_examples";
export type Marked = Square & { slide_id: string };
export type Draft = Record<Kind, Schemas["Spot"][]> & { name: string };

export const holds = (square: Marked, spot: Schemas["Spot"]) =>
  square.slide_id === spot.slide_id &&
  [spot.x_px - square.x_px, spot.y_px - square.y_px].every((inside) => inside >= 0 && inside < square.side_px);

export const centreOf = ({ slide_id, x_px, y_px, side_px }: Marked): Schemas["Spot"] => ({
  slide_id,
  x_px: x_px + Math.floor(side_px / 2),
  y_px: y_px + Math.floor(side_px / 2),
});

export function useDraft(analysisId: string) {
  const [stored, setDraft] = useSessionStorage<Draft | null>({
    key: `marking-${analysisId}`,
    defaultValue: null,
    getInitialValueInEffect: false,
  });
  const draft = useMay("editor") ? stored : null;
  const isMarked = (square: Marked, kind: Kind) => Boolean(draft?.[kind].some((spot) => holds(square, spot)));

  /** Marking a patch the same way again takes the mark off. */
  function toggle(square: Marked, kind: Kind) {
    if (!draft) return;
    const others = (of: Kind) => draft[of].filter((spot) => !holds(square, spot));
    const next = { ...draft, examples: others("examples"), counter_examples: others("counter_examples") };
    if (!isMarked(square, kind)) next[kind].push(centreOf(square));
    setDraft(next);
  }

  return {
    draft,
    isMarked,
    toggle,
    begin: (from?: Partial<Draft>) => setDraft({ name: "", examples: [], counter_examples: [], ...from }),
    end: () => setDraft(null),
  };
}
