import { VisuallyHidden } from "@mantine/core";
import { useCallback, useState } from "react";
import { useViewer } from "../context";
import { CanvasLayer, type Draw } from "../stage/CanvasLayer";
import { useStage } from "../stage/context";
import type { Point } from "../stage/geometry";
import { area, distance, enclosed, length } from "../stage/lengths";
import { usePointer } from "../stage/usePointer";
import { useEnter } from "./useEnter";

export const RULER = "ruler";
export const AREA = "area";

/** A length by a straight drag, or an area by a drag around it. It stays until the next, or until a click. */
export function Ruler() {
  const [{ mpp }, { tool }] = [useStage().slide, useViewer()];
  const [{ points, closed }, setDrawn] = useState({ points: [] as Point[], closed: false });
  usePointer({
    press(point) {
      if (tool !== RULER && tool !== AREA) return false;
      setDrawn({ points: [point], closed: tool === AREA });
      return true;
    },
    drag: (point) =>
      setDrawn(({ points, closed }) => ({ closed, points: [...(closed ? points : [points[0]!]), point] })),
  });
  // By the keyboard, a point at a time. Shift starts afresh.
  useEnter((point, { shiftKey }) => {
    if (tool !== RULER && tool !== AREA) return;
    const goesOn = !shiftKey && closed === (tool === AREA) && (closed || points.length < 2);
    setDrawn({ points: [...(goesOn ? points : []), point], closed: tool === AREA });
  });

  const reading =
    points.length < 2 ? "" : closed ? area(enclosed(points), mpp) : length(distance(points[0]!, points[1]!), mpp);
  const draw = useCallback<Draw>(
    (context, { scale, matrix }) => {
      points.forEach(({ x_px, y_px }) => context.lineTo(x_px, y_px));
      if (closed) context.closePath();
      Object.assign(context, {
        strokeStyle: "#111",
        lineWidth: 5 / scale,
        lineCap: "round",
        lineJoin: "round",
      }).stroke();
      Object.assign(context, { strokeStyle: "#fff", lineWidth: 2 / scale }).stroke();
      // Upright, and of one size.
      const { x, y } = matrix.transformPoint({ x: points.at(-1)!.x_px, y: points.at(-1)!.y_px });
      context.setTransform(context.getTransform().multiply(matrix.inverse()));
      Object.assign(context, { font: "600 14px system-ui", fillStyle: "#111" });
      context.fillRect(x + 8, y - 28, context.measureText(reading).width + 12, 22);
      Object.assign(context, { fillStyle: "#fff" }).fillText(reading, x + 14, y - 12);
    },
    [points, closed, reading],
  );
  return (
    reading && (
      <>
        <CanvasLayer label="Ruler" draw={draw} sharp />
        <VisuallyHidden role="status" aria-label="Measured">
          {reading}
        </VisuallyHidden>
      </>
    )
  );
}
