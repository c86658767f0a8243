import type { Schemas } from "../api/client";
import { HAND, useViewer } from "../viewer/context";
import { patchAt, usePatches } from "../viewer/layers/useLayer";
import { useStage } from "../viewer/stage/context";
import type { Point } from "../viewer/stage/geometry";
import { Outline } from "../viewer/stage/Outline";
import { usePointer } from "../viewer/stage/usePointer";
import { useEnter } from "../viewer/tools/useEnter";
import { useDraft, type Kind } from "./draft";

const LOOKS: Record<Kind, { label: string; color: string }> = {
  examples: { label: "An example", color: "#12b886" },
  counter_examples: { label: "A counter-example", color: "#f76707" },
};

/** While a concept is being marked, a click marks the patch under it. */
export function MarkingLayer({ analysisId }: { analysisId: string }) {
  const [{ slide }, { tool }, { map }] = [useStage(), useViewer(), usePatches()];
  const { draft, toggle } = useDraft(analysisId);
  const squareAt = (spot: Schemas["Spot"]) => (map && spot.slide_id === slide.id ? patchAt(map, spot) : undefined);

  function click(point: Point, { shiftKey }: { shiftKey: boolean }) {
    const square = tool === HAND && squareAt({ slide_id: slide.id, ...point });
    if (square) toggle({ slide_id: slide.id, ...square }, shiftKey ? "counter_examples" : "examples");
  }
  usePointer({ click });
  useEnter(click);

  return (["examples", "counter_examples"] as const).flatMap((kind) =>
    (draft?.[kind] ?? []).map((spot) => {
      const square = squareAt(spot);
      return square && <Outline key={`${kind} ${spot.x_px} ${spot.y_px}`} square={square} {...LOOKS[kind]} />;
    }),
  );
}
