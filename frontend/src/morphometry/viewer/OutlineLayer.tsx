import type OpenSeadragon from "openseadragon";
import { useEffect, useRef } from "react";
import { createPortal } from "react-dom";
import { projectionOf } from "../../viewer/geometry";
import { onEveryFrame } from "../../viewer/useDeepZoom";
import classes from "../../viewer/Viewer.module.css";

/** All the outlines of one class and origin, in level-0 pixels. */
export interface Stroke {
  path: Path2D;
  colour: string;
  dashed: boolean;
}

const LINE_PX = 2;
const DASH_PX = 10;

export function OutlineLayer({ viewer, strokes }: { viewer: OpenSeadragon.Viewer; strokes: Stroke[] }) {
  const ref = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    const context = ref.current!.getContext("2d")!;
    return onEveryFrame(viewer, () => {
      const { x: width, y: height } = viewer.viewport.getContainerSize();
      const { left, top, scale } = projectionOf(viewer);
      Object.assign(context.canvas, { width, height });
      context.setTransform(scale, 0, 0, scale, left, top);
      for (const { path, colour, dashed } of strokes) {
        context.setLineDash(dashed ? [DASH_PX / scale, DASH_PX / 2 / scale] : []);
        // Over a dark line, so that it shows on any stain.
        Object.assign(context, { strokeStyle: "#111", lineWidth: (2 * LINE_PX) / scale }).stroke(path);
        Object.assign(context, { strokeStyle: colour, lineWidth: LINE_PX / scale }).stroke(path);
      }
    });
  }, [viewer, strokes]);
  return createPortal(<canvas ref={ref} role="img" aria-label="Outlines" className={classes.overlay} />, viewer.canvas);
}
