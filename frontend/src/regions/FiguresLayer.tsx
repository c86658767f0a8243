import { useCallback, useEffect, useMemo } from "react";
import { CanvasLayer, type Draw } from "../viewer/stage/CanvasLayer";
import { useStage } from "../viewer/stage/context";
import { Painter, type Scene } from "./painter";

export function FiguresLayer({ label, scene, opacity }: { label: string; scene: Scene; opacity?: number }) {
  const { viewer } = useStage();
  const painter = useMemo(() => new Painter(() => void viewer.forceRedraw()), [viewer]);
  useEffect(() => () => painter.release(), [painter]);
  const draw = useCallback<Draw>(
    (context, view) => {
      painter.draw(context, view, scene);
      context.canvas.ariaBusy = String(painter.isBusy);
    },
    [painter, scene],
  );
  return <CanvasLayer label={label} draw={draw} opacity={opacity} sharp />;
}
