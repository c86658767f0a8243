import type OpenSeadragon from "openseadragon";
import { useEffect, useRef } from "react";
import { createPortal } from "react-dom";
import type { Schemas } from "../api/client";
import { projectionOf } from "./geometry";
import { heatmapOf, paint } from "./heatmap";
import { onEveryFrame } from "./useDeepZoom";
import classes from "./Viewer.module.css";

interface Props {
  viewer: OpenSeadragon.Viewer;
  map: Schemas["PatchMap"];
  opacity: number;
}

/** Painted opaque, in the same frame as the tissue. Opacity is the element's, and so costs not even a repaint. */
export function HeatmapLayer({ viewer, map, opacity }: Props) {
  const ref = useRef<HTMLCanvasElement>(null);

  useEffect(() => {
    const canvas = ref.current!;
    const context = canvas.getContext("2d")!;
    const heatmap = heatmapOf(map);
    return onEveryFrame(viewer, () => {
      const { x: width, y: height } = viewer.viewport.getContainerSize().times(devicePixelRatio).apply(Math.round);
      if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
      const { left, top, scale } = projectionOf(viewer);
      paint(context, heatmap, {
        left: left * devicePixelRatio,
        top: top * devicePixelRatio,
        scale: scale * devicePixelRatio,
      });
    });
  }, [viewer, map]);

  // Inside the viewer's own element, and so over the tissue but under the overview map.
  return createPortal(
    <canvas ref={ref} role="img" aria-label="Overlay" className={classes.overlay} style={{ opacity }} />,
    viewer.canvas,
  );
}
