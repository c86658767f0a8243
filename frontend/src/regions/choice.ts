/** What is selected, and what the next region will be. Panes of the same slide share both. */

import { notifications } from "@mantine/notifications";
import { createStore, useStore } from "../store";
import { useStage } from "../viewer/stage/context";
import { count } from "../wording";
import { figuresIn, polygonsOf } from "./figures";
import { boundsOf, contains, type Polygons } from "./geometry";
import { correctionOf, originalOf, reshaped, type Region } from "./region";
import { replacedAmong, useOutlines } from "./useOutlines";
import { useRegions } from "./useRegions";

export const SELECT = "select-region";
export const DRAWING_TOOLS = ["polygon", "freehand", "rectangle", "ellipse"];

interface Choice {
  slideId: string;
  id: string;
  /** For an imported or predicted outline: the region that it becomes when it is first changed. */
  untouched?: { region: Region; figure: number; predicted: boolean };
  /** The next shape that is drawn takes the place of this one's. */
  redrawing?: boolean;
}

export const choice = createStore<Choice | undefined>(undefined);

/** The selected region is drawn where it is being dragged, and not where it was. */
export const dragging = createStore<string | undefined>(undefined);

export const pen = createStore<Pick<Region, "role" | "structure">>({ role: "note", structure: null });

export function useChoice() {
  const slideId = useStage().slide.id;
  const { regions, change } = useRegions();
  const { outlines, superseded = [] } = useOutlines();
  const present = useStore(choice);
  const own = present?.slideId === slideId ? present : undefined;
  const stored = own && regions.find(({ id }) => id === own.id);
  const untouched = stored || !outlines ? undefined : own?.untouched;
  const chosen = stored ?? untouched?.region;

  /** A new prediction must not alter what was declared complete, so those that show there become drawn outlines. */
  function acceptedIn(polygons: Polygons): Region[] {
    if (!outlines) return [];
    const replaced = replacedAmong(outlines, superseded, regions);
    return figuresIn(outlines, boundsOf(polygons))
      .filter((figure) => outlines.predicted[figure] && !replaced.has(figure))
      .map((figure) => correctionOf(outlines.classes[outlines.classOf[figure]!]!, polygonsOf(outlines, figure)))
      .filter((outline) => outline.polygons.flat(2).some((point) => contains(polygons, point)));
  }

  function put(region: Region, topic?: string) {
    const earlier = regions.find(({ id }) => id === region.id);
    const completes =
      region.role === "complete" && (earlier?.role !== "complete" || earlier.polygons !== region.polygons);
    const accepted = completes ? acceptedIn(region.polygons) : [];
    change(
      [region, ...accepted].map((one) => [one.id, one]),
      accepted.length ? undefined : topic,
    );
    if (accepted.length) {
      notifications.show({
        message: `${count(accepted.length, "predicted outline")} in the complete region now count as drawn. Correct any that are wrong.`,
      });
    }
  }

  /** An imported or predicted outline cannot be deleted, only rejected. Deleting that brings it back. */
  function remove() {
    if (!chosen) return;
    const original = chosen.role === "rejected" ? null : originalOf(chosen);
    const rejection = original && {
      ...reshaped(chosen, original.polygons, "polygon"),
      ...original,
      role: "rejected" as const,
      replaces: null,
    };
    change([[chosen.id, rejection]]);
    choice.set(undefined);
  }

  return {
    chosen,
    untouched,
    redrawing: Boolean(chosen && own?.redrawing),
    choose: (id: string, more?: Partial<Choice>) => choice.set({ slideId, id, ...more }),
    put,
    remove,
  };
}
