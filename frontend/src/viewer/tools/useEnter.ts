import { useEffect, useEffectEvent } from "react";
import { useStage } from "../stage/context";
import { positionOf, type Point } from "../stage/geometry";

/** Enter on the slide stands for a click in the middle of the view. */
export function useEnter(click: (point: Point, event: KeyboardEvent) => unknown) {
  const { viewer } = useStage();
  const onKey = useEffectEvent((event: KeyboardEvent) => event.key === "Enter" && click(positionOf(viewer), event));
  useEffect(() => {
    const listening = new AbortController();
    viewer.canvas.addEventListener("keydown", (event) => onKey(event), listening);
    return () => listening.abort();
  }, [viewer]);
}
