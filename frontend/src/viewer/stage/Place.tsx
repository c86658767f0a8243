import { useEffect, useEffectEvent } from "react";
import { readPatch, readPosition, usePaneParams, writePosition } from "../address";
import { useStage } from "./context";
import { around, moveTo, positionOf } from "./geometry";
import { Outline } from "./Outline";

/** Goes where the address says, outlines the patch that it names, and writes each move back into it. */
export function Place() {
  const { viewer, pane } = useStage();
  const [{ at, patch }, change] = usePaneParams<"at" | "patch">(pane);

  const arrive = useEffectEvent(() => {
    const [position, square] = [readPosition(at), readPatch(patch)];
    if (position) moveTo(viewer, position, true);
    else if (square) moveTo(viewer, around(viewer, square));
  });
  const record = useEffectEvent(() => change({ at: writePosition(positionOf(viewer)) }));

  // A link to another patch of the same slide takes the position out of the address.
  const linkedTo = !at && patch;
  useEffect(() => void (linkedTo && arrive()), [linkedTo]);
  useEffect(() => {
    arrive();
    // A glide that ends just after the user has left must not write into the next screen's address.
    const { pathname } = location;
    let timer = 0;
    function onRest() {
      // A pane that follows another comes to rest in every frame.
      clearTimeout(timer);
      timer = window.setTimeout(() => location.pathname === pathname && record(), 100);
    }
    viewer.addHandler("animation-finish", onRest);
    return () => {
      clearTimeout(timer);
      viewer.removeHandler("animation-finish", onRest);
    };
  }, [viewer]);

  const chosen = readPatch(patch);
  return chosen && <Outline square={chosen} label="The chosen patch" color="#111" />;
}
