import { useRef, useState } from "react";
import { useQueryParams } from "../app/address";
import { useMay } from "../sharing/roles";
import { HAND, useViewer } from "../viewer/context";
import { useStage } from "../viewer/stage/context";
import { viewOf, type View } from "../viewer/stage/geometry";
import { usePointer } from "../viewer/stage/usePointer";
import { useEnter } from "../viewer/tools/useEnter";
import { choice, dragging, SELECT, useChoice } from "./choice";
import { figuresAt, polygonsOf, type Figures } from "./figures";
import { apart, contains, moved, vertexAt, type Polygons, type Vertex } from "./geometry";
import { reachOf, useOnPinch } from "./gestures";
import { handlesOf } from "./handles";
import type { Scene } from "./painter";
import { correctionOf, lookOf, reshaped, type Region } from "./region";
import { Sketch } from "./Sketch";
import { useOutlines } from "./useOutlines";

/** A click that slips by fewer screen pixels changes nothing. */
const SLIP_PX = 4;

interface Props {
  /** The regions that show, and their figures. */
  drawn: Region[];
  figures: Figures;
  outlines?: Scene;
}

/** A click selects. Only what is selected can be dragged, so that moving the slide cannot move a region. */
export function Editing({ drawn, figures, outlines: scene }: Props) {
  const [{ viewer }, { tool, model }] = [useStage(), useViewer()];
  const [, change] = useQueryParams<"tab">();
  const { chosen, choose, put } = useChoice();
  const { outlines, structures } = useOutlines();
  const mayEdit = useMay("editor");
  const edits = mayEdit && tool === SELECT;
  const drag = useRef<{ from: Vertex; shapeAt: (to: Vertex) => Polygons; shape?: Polygons }>(undefined);
  const [dragged, setDragged] = useState<Polygons>();

  function handleAt(point: Vertex, event: PointerEvent) {
    const { scale, box } = viewOf(viewer);
    const near = (chosen && edits ? handlesOf(chosen, scale, box) : []).filter(
      ({ at }) => apart(at, point) * scale <= reachOf(event),
    );
    return near.sort((a, b) => apart(a.at, point) - apart(b.at, point))[0];
  }

  /** The smallest under the pointer, or else the one whose edge it is near. */
  function select(point: Vertex, reach_px: number) {
    const reach = reach_px / viewOf(viewer).scale;
    const isStructure = (figure: number) =>
      scene!.lookOf(figure) && outlines!.classes[outlines!.classOf[figure]!] !== "complete";
    const [hit] = [
      ...figuresAt(figures, point, reach).map((found) => ({ ...found, region: drawn[found.figure] })),
      ...(outlines && scene ? figuresAt(outlines, point, reach) : [])
        .filter(({ figure }) => isStructure(figure))
        .map((found) => ({ ...found, region: undefined })),
    ].sort((a, b) => a.extent * (a.inside ? 1 : 10) - b.extent * (b.inside ? 1 : 10));
    if (!hit) return choice.set(undefined);
    const region =
      hit.region ?? correctionOf(outlines!.classes[outlines!.classOf[hit.figure]!]!, polygonsOf(outlines!, hit.figure));
    choose(
      region.id,
      hit.region
        ? {}
        : { untouched: { region, figure: hit.figure, predicted: Boolean(outlines!.predicted[hit.figure]) } },
    );
    change({ tab: "regions" });
  }

  function endDrag() {
    drag.current = undefined;
    dragging.set(undefined);
    setDragged(undefined);
  }

  usePointer({
    press(point, event) {
      if (!edits || !chosen || chosen.role === "rejected") return false;
      const from = vertexAt(point);
      const handle = handleAt(from, event);
      const by = (to: Vertex, [x, y]: Vertex = [0, 0]): Vertex => [x + to[0] - from[0], y + to[1] - from[1]];
      const shapeAt = (to: Vertex) => (handle ? handle.draggedTo(by(to, handle.at)) : moved(chosen.polygons, by(to)));
      drag.current = handle || contains(chosen.polygons, from) ? { from, shapeAt } : undefined;
      return Boolean(drag.current);
    },
    drag(point) {
      const [held, to] = [drag.current, vertexAt(point)];
      if (!held || (!held.shape && apart(held.from, to) * viewOf(viewer).scale < SLIP_PX)) return;
      if (!held.shape) dragging.set(chosen?.id);
      setDragged((held.shape = held.shapeAt(to)));
    },
    release() {
      if (chosen && drag.current?.shape) put(reshaped(chosen, drag.current.shape));
      endDrag();
    },
    click(point, event) {
      // With a model, the hand's click is for patches.
      const selects = tool === SELECT ? !handleAt(vertexAt(point), event) : tool === HAND && !model;
      if (selects) select(vertexAt(point), reachOf(event));
    },
    doubleClick: edits
      ? (point, event) => {
          const removed = handleAt(vertexAt(point), event)?.removed;
          if (removed) put(reshaped(chosen!, removed()));
        }
      : undefined,
  });
  useOnPinch(endDrag);
  useEnter((point) => (tool === SELECT || (tool === HAND && !model)) && select(vertexAt(point), 0));

  if (!chosen) return null;
  const dots = ({ scale, box }: View) => (edits && !dragged ? handlesOf(chosen, scale, box) : []);
  return (
    <Sketch
      label="The selected region"
      polygons={dragged ?? chosen.polygons}
      colour={lookOf(chosen, structures).colour}
      dots={dots}
    />
  );
}
