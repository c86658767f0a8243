import OpenSeadragon from "openseadragon";
import { useEffect, useEffectEvent, useRef } from "react";
import { useStage } from "./context";
import { slidePoint, type Point } from "./geometry";

type Handler<Answer = void> = (point: Point, event: PointerEvent) => Answer;

/** By mouse, pen or finger, in the slide's pixels. */
export interface Gestures {
  /** Answering true takes the drag that follows, which then does not move the slide. */
  press?: Handler<boolean | undefined>;
  drag?: Handler;
  /** Of a drag that was taken. */
  release?: Handler;
  click?: Handler;
  /** In place of zooming in. */
  doubleClick?: Handler;
  hover?: Handler;
  leave?: () => void;
}

export function usePointer(gestures: Gestures) {
  const { viewer } = useStage();
  const taken = useRef(false);
  const current = useEffectEvent(() => gestures);

  useEffect(() => {
    type Event = { position: OpenSeadragon.Point; originalEvent: unknown };
    const at = ({ position, originalEvent }: Event) =>
      [slidePoint(viewer, position), originalEvent as PointerEvent] as const;
    const listening = new AbortController();
    function on<Name extends keyof OpenSeadragon.ViewerEventMap>(
      name: Name,
      handler: (event: OpenSeadragon.ViewerEventMap[Name]) => void,
    ) {
      viewer.addHandler(name, handler);
      listening.signal.addEventListener("abort", () => viewer.removeHandler(name, handler));
    }

    on("canvas-press", (event) => (taken.current = current().press?.(...at(event)) ?? false));
    on("canvas-drag", (event) => {
      event.preventDefaultAction ||= taken.current;
      if (taken.current) current().drag?.(...at(event));
    });
    // Or the slide would glide on after a finger that was drawing.
    on("canvas-drag-end", (event) => (event.preventDefaultAction ||= taken.current));
    on("canvas-release", (event) => taken.current && current().release?.(...at(event)));
    on("canvas-click", (event) => event.quick && current().click?.(...at(event)));
    on("canvas-double-click", (event) => {
      event.preventDefaultAction ||= Boolean(current().doubleClick);
      current().doubleClick?.(...at(event));
    });
    const hover = (event: PointerEvent) => {
      const { left, top } = viewer.canvas.getBoundingClientRect();
      const position = new OpenSeadragon.Point(event.clientX - left, event.clientY - top);
      if (event.buttons) current().leave?.();
      else current().hover?.(...at({ position, originalEvent: event }));
    };
    viewer.canvas.addEventListener("pointermove", hover, listening);
    viewer.canvas.addEventListener("pointerleave", () => current().leave?.(), listening);
    return () => listening.abort();
  }, [viewer]);
}
