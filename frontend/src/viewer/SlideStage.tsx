import { Loader, Text } from "@mantine/core";
import type OpenSeadragon from "openseadragon";
import { useEffect, useEffectEvent, type ReactNode } from "react";
import { useQueryParams } from "../app/address";
import type { Slide } from "../slides/statuses";
import { around, moveTo, positionOf } from "./geometry";
import { Outline } from "./Outline";
import { readPatch, readPosition, writePosition } from "./place";
import { useDeepZoom } from "./useDeepZoom";
import classes from "./Viewer.module.css";
import { ZoomControls } from "./ZoomControls";

interface Props {
  slide: Slide;
  /** The layers over the tissue. */
  children?: (viewer: OpenSeadragon.Viewer) => ReactNode;
}

export function SlideStage({ slide, children }: Props) {
  const { mount, viewer, loaded, tilesFail } = useDeepZoom(slide);
  return (
    <div className={classes.stage}>
      <div ref={mount} className={classes.fill} role="application" aria-label={`Slide ${slide.name}`} />
      {viewer && (
        <>
          {children?.(viewer)}
          <Place viewer={viewer} />
          <ZoomControls viewer={viewer} mpp={slide.mpp} />
        </>
      )}
      {!loaded && !tilesFail && (
        <Loader role="status" aria-label="Loading tissue" size="sm" pos="absolute" top={14} left={14} />
      )}
      {tilesFail && (
        <Text role="alert" className={classes.floating} top={12} left={12} size="sm" c="red.8">
          Parts of the slide cannot be read. If its file was moved or replaced, choose “Check again” in the list of
          slides.
        </Text>
      )}
    </div>
  );
}

/** Goes where the address says, outlines the patch that it names, and writes each move back into it. */
function Place({ viewer }: { viewer: OpenSeadragon.Viewer }) {
  const [{ at, patch }, change] = useQueryParams<"at" | "patch">();

  const arrive = useEffectEvent(() => {
    const [position, square] = [readPosition(at), readPatch(patch)];
    if (position) moveTo(viewer, position, true);
    else if (square) moveTo(viewer, around(viewer, square), false);
  });
  const record = useEffectEvent(() => change({ at: writePosition(positionOf(viewer)) }));

  useEffect(() => {
    arrive();
    // A glide that ends just after the user has left must not write into the next screen's address.
    const { pathname } = location;
    const onRest = () => location.pathname === pathname && record();
    viewer.addHandler("animation-finish", onRest);
    return () => void viewer.removeHandler("animation-finish", onRest);
  }, [viewer]);

  const chosen = readPatch(patch);
  return chosen && <Outline viewer={viewer} square={chosen} label="The chosen patch" color="#111" />;
}
