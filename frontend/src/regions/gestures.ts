import { useEffect, useEffectEvent } from "react";
import { useStage } from "../viewer/stage/context";

/** How near is near enough, in screen pixels. */
export const reachOf = ({ pointerType }: PointerEvent) => (pointerType === "touch" ? 18 : 7);

/** A second finger means that the first was not drawing. */
export function useOnPinch(abandon: () => void) {
  const { viewer } = useStage();
  const onPinch = useEffectEvent(abandon);
  useEffect(() => {
    const handler = () => onPinch();
    viewer.addHandler("canvas-pinch", handler);
    return () => void viewer.removeHandler("canvas-pinch", handler);
  }, [viewer]);
}
