import { useRef, useState } from "react";
import { useStore } from "../store";
import { useViewer } from "../viewer/context";
import { useStage } from "../viewer/stage/context";
import { positionOf } from "../viewer/stage/geometry";
import { usePointer } from "../viewer/stage/usePointer";
import { useCommands } from "../viewer/tools/commands";
import { pen, SELECT, useChoice } from "./choice";
import { apart, boundsOf, boxed, vertexAt, type Polygons, type Ring, type Vertex } from "./geometry";
import { reachOf, useOnPinch } from "./gestures";
import { lookOf, newRegion, reshaped } from "./region";
import { Sketch } from "./Sketch";
import { useOutlines } from "./useOutlines";

/** On the screen: between a freehand line's vertices, and across the smallest shape that is not a slip. */
const [STEP_PX, SMALLEST_PX] = [3, 4];

/** A polygon by clicks, between which a drag moves the slide. The other shapes by one drag. */
export function Drawing({ tool }: { tool: string }) {
  const [{ viewer, pane }, { setTool, active }] = [useStage(), useViewer()];
  const { chosen, redrawing, choose, put } = useChoice();
  const [{ structures }, next] = [useOutlines(), useStore(pen)];
  // Events can come faster than renders.
  const sketch = useRef<{ points: Ring; polygons: Polygons }>(undefined);
  const [shown, setShown] = useState<{ points: Ring; polygons: Polygons }>();
  const kind = tool === "rectangle" || tool === "ellipse" ? tool : "polygon";
  const onScreen = (a: Vertex, b: Vertex) => apart(a, b) * positionOf(viewer, true).scale;

  function set(points: Ring = [], polygons: Polygons = [[points]]) {
    setShown((sketch.current = points.length ? { points, polygons } : undefined));
  }

  function finish() {
    const polygons = sketch.current?.polygons;
    set();
    if (!polygons || polygons[0]![0]!.length < 3) return;
    const ring = polygons[0]![0]!;
    const { left, top, right, bottom } = boundsOf(polygons);
    const sides = kind === "rectangle" ? [onScreen(ring[0]!, ring[1]!), onScreen(ring[1]!, ring[2]!)] : [];
    if (Math.min(onScreen([left, 0], [right, 0]), onScreen([0, top], [0, bottom]), ...sides) < SMALLEST_PX) return;
    const region = redrawing ? reshaped(chosen!, polygons, kind) : newRegion(polygons, { ...next, kind });
    put(region);
    choose(region.id);
    if (redrawing) setTool(SELECT);
  }

  function addVertex(point: Vertex, reach: number) {
    const points = sketch.current?.points ?? [];
    const closes = [points[0], points.at(-1)].some((end) => end && onScreen(end, point) <= reach);
    if (!closes) set([...points, point]);
    else if (points.length > 2) finish();
  }

  usePointer({
    press(point) {
      if (tool !== "polygon") set([vertexAt(point)]);
      return tool !== "polygon";
    },
    drag(point, { shiftKey }) {
      const [points, to] = [sketch.current?.points, vertexAt(point)];
      if (!points) return;
      // Square to the screen, however the slide is turned.
      const radians = (-positionOf(viewer, true).degrees * Math.PI) / 180;
      if (kind !== "polygon") set(points, boxed(kind, points[0]!, to, radians, shiftKey));
      else if (onScreen(points.at(-1)!, to) >= STEP_PX) set([...points, to]);
    },
    release: finish,
    click: (point, event) => tool === "polygon" && addVertex(vertexAt(point), reachOf(event)),
    doubleClick() {},
    hover(point) {
      const points = sketch.current?.points;
      if (points) setShown({ points, polygons: [[[...points, vertexAt(point)]]] });
    },
  });
  useOnPinch(() => tool !== "polygon" && set());

  const underWay = [
    { keys: ["Enter"], label: "Close the polygon", run: finish },
    { keys: ["Backspace"], label: "Take back a vertex", run: () => set(sketch.current?.points.slice(0, -1)) },
  ];
  const inTheMiddle = {
    keys: ["x"],
    label: "A vertex in the middle of the view",
    run: () => addVertex(vertexAt(positionOf(viewer)), 0),
  };
  const colour = lookOf(redrawing ? chosen! : newRegion([], next), structures).colour;
  const dots = () => (tool === "polygon" ? shown!.points.map((at) => ({ at })) : []);
  return (
    <>
      {tool === "polygon" && pane === active && (
        <PolygonKeys commands={shown ? [inTheMiddle, ...underWay] : [inTheMiddle]} />
      )}
      {shown && <Sketch label="The new region" polygons={shown.polygons} colour={colour} dots={dots} />}
    </>
  );
}

function PolygonKeys({ commands }: { commands: Parameters<typeof useCommands>[1] }) {
  useCommands("Polygon", commands);
  return null;
}
