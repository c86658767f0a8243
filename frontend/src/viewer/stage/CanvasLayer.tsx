import { useEffect, useRef } from "react";
import { createPortal } from "react-dom";
import classes from "../Viewer.module.css";
import { useStage } from "./context";
import { viewOf, type View } from "./geometry";
import { onEveryFrame } from "./useDeepZoom";

/** The context is clear, and counts in the slide's pixels. A line of n screen pixels is `n / view.scale` wide. */
export type Draw = (context: CanvasRenderingContext2D, view: View) => void;

interface Props {
  label: string;
  /** Called with every frame of the slide, and when it is another function. */
  draw: Draw;
  opacity?: number;
  /** For lines and text. Areas need no more than CSS pixels, and a dense screen has four times as many. */
  sharp?: boolean;
}

/** Drawn in the same frame as the tissue. Opacity is the element's, and so costs not even a repaint. */
export function CanvasLayer({ label, draw, opacity = 1, sharp = false }: Props) {
  const { viewer } = useStage();
  const ref = useRef<HTMLCanvasElement>(null);

  useEffect(() => {
    const canvas = ref.current!;
    const context = canvas.getContext("2d")!;
    return onEveryFrame(viewer, () => {
      const [size, density] = [viewer.viewport.getContainerSize(), sharp ? devicePixelRatio : 1];
      const [width, height] = [Math.round(density * size.x), Math.round(density * size.y)];
      if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
      const view = viewOf(viewer);
      context.reset();
      context.setTransform(new DOMMatrix().scale(density).multiply(view.matrix));
      draw(context, view);
    });
  }, [viewer, draw, sharp]);

  // Inside the viewer's own element, and so over the tissue but under the overview map.
  const style = { opacity, zIndex: sharp ? 2 : 1 };
  return createPortal(
    <canvas ref={ref} role="img" aria-label={label} className={classes.overlay} style={style} />,
    viewer.canvas,
  );
}
