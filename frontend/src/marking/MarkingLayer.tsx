import type OpenSeadragon from "openseadragon";
import { useEffect, useEffectEvent } from "react";
import type { Schemas } from "../api/client";
import { slidePoint } from "../viewer/geometry";
import { Outline } from "../viewer/Outline";
import { holds, useDraft, type Kind } from "./draft";

const LOOKS: Record<Kind, { label: string; color: string }> = {
  examples: { label: "An example", color: "#12b886" },
  counter_examples: { label: "A counter-example", color: "#f76707" },
};

interface Props {
  viewer: OpenSeadragon.Viewer;
  analysisId: string;
  slideId: string;
  map: Schemas["PatchMap"];
}

/** While a concept is being marked, a click marks the map's patch under it. */
export function MarkingLayer({ viewer, analysisId, slideId, map }: Props) {
  const { draft, toggle } = useDraft(analysisId);

  function patchAt(spot: Schemas["Spot"]) {
    const square = (i: number) => ({ slide_id: slideId, x_px: map.x_px[i]!, y_px: map.y_px[i]!, side_px: map.side_px });
    const found = spot.slide_id === slideId ? map.x_px.findIndex((_, i) => holds(square(i), spot)) : -1;
    return found < 0 ? undefined : square(found);
  }

  const mark = useEffectEvent(({ quick, shift, position }: OpenSeadragon.CanvasClickEvent) => {
    const patch = quick && patchAt({ slide_id: slideId, ...slidePoint(viewer, position) });
    if (patch) toggle(patch, shift ? "counter_examples" : "examples");
  });

  useEffect(() => {
    const onClick = (event: OpenSeadragon.CanvasClickEvent) => mark(event);
    viewer.addHandler("canvas-click", onClick);
    return () => void viewer.removeHandler("canvas-click", onClick);
  }, [viewer]);

  return (["examples", "counter_examples"] as const).flatMap((kind) =>
    (draft?.[kind] ?? []).map((spot) => {
      const patch = patchAt(spot);
      return (
        patch && <Outline key={`${kind} ${spot.x_px} ${spot.y_px}`} viewer={viewer} square={patch} {...LOOKS[kind]} />
      );
    }),
  );
}
