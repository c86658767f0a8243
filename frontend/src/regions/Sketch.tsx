import { useCallback } from "react";
import { CanvasLayer, type Draw } from "../viewer/stage/CanvasLayer";
import type { View } from "../viewer/stage/geometry";
import { figuresOf } from "./figures";
import type { Polygons, Vertex } from "./geometry";
import { paint } from "./painter";

interface Props {
  label: string;
  polygons: Polygons;
  colour: string;
  dots: (view: View) => { at: Vertex; adds?: boolean }[];
}

/** The one shape that is being drawn or is selected, with its handles. */
export function Sketch({ label, polygons, colour, dots }: Props) {
  const draw = useCallback<Draw>(
    (context, view) => {
      paint(context, { figures: figuresOf([polygons]), lookOf: () => ({ colour, fill: 0.2 }) }, 0, view.scale);
      Object.assign(context, { strokeStyle: "#111", lineWidth: 1.5 / view.scale });
      for (const { at, adds } of dots(view)) {
        context.beginPath();
        context.arc(...at, (adds ? 3 : 4.5) / view.scale, 0, 2 * Math.PI);
        Object.assign(context, { fillStyle: adds ? "#adb5bd" : "#fff" }).fill();
        context.stroke();
      }
    },
    [polygons, colour, dots],
  );
  return <CanvasLayer label={label} draw={draw} sharp />;
}
