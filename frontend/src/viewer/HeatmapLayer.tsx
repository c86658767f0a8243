import type OpenSeadragon from "openseadragon";
import { useEffect, useRef } from "react";
import { createPortal } from "react-dom";
import type { Schemas } from "../api/client";
import { projectionOf } from "./geometry";
import { heatmapOf, paint, type Scale } from "./heatmap";
import { onEveryFrame } from "./useDeepZoom";
import classes from "./Viewer.module.css";

interface Props {
  viewer: OpenSeadragon.Viewer;
  map: Schemas["PatchMap"];
  opacity: number;
  scale?: Scale;
}

/** Painted opaque, in the same frame as the tissue. Opacity is the element's, and so costs not even a repaint. */
export function HeatmapLayer({ viewer, map, opacity, scale }: Props) {
  const ref = useRef<HTMLCanvasElement>(null);

  useEffect(() => {
    const canvas = ref.current!;
    const context = canvas.getContext("2d")!;
    const heatmap = heatmapOf(map, scale);
    let image = context.createImageData(canvas.width, canvas.height);
    return onEveryFrame(viewer, () => {
      // In CSS pixels: squares need no finer, and a dense screen would cost four times as much.
      const { x: width, y: height } = viewer.viewport.getContainerSize();
      if (image.width !== width || image.height !== height) {
        Object.assign(canvas, { width, height });
        image = context.createImageData(width, height);
      }
      paint(image, heatmap, projectionOf(viewer));
      context.putImageData(image, 0, 0);
    });
  }, [viewer, map, scale]);

  // Inside the viewer's own element, and so over the tissue but under the overview map.
  return createPortal(
    <canvas ref={ref} role="img" aria-label="Overlay" className={classes.overlay} style={{ opacity }} />,
    viewer.canvas,
  );
}
