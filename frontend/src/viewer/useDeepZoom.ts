import OpenSeadragon from "openseadragon";
import { useCallback, useState } from "react";
import { urls } from "../api/urls";
import type { Slide } from "../slides/statuses";

const OPTIONS: OpenSeadragon.Options = {
  // The WebGL drawer loses its context when many are open, and some hospital desktops have none.
  drawer: "canvas",
  showNavigationControl: false,
  showNavigator: true,
  navigatorAutoFade: false,
  navigatorSizeRatio: 0.16,
  navigatorBackground: "#fff",
  navigatorBorderColor: "#ced4da",
  navigatorDisplayRegionColor: "#1d6f61",
  navigatorOpacity: 1,
  gestureSettingsMouse: { clickToZoom: false, dblClickToZoom: true },
  animationTime: 0.5,
  zoomPerScroll: 1.4,
  maxZoomPixelRatio: 4,
  minZoomImageRatio: 0.5,
  preserveImageSizeOnResize: true,
  // Tiles that fail while the server restarts are asked for again.
  tileRetryMax: 12,
  tileRetryDelay: 2500,
};

/** Keys that flip or rotate the slide, which the layers over it would not follow. */
const TURNING_KEYS = new Set(["f", "r"]);

/** Opens the slide in the element that gets `mount` as its ref. There is a `viewer` once it is open. */
export function useDeepZoom({ id, width_px, height_px, tile_px }: Slide) {
  const [viewer, setViewer] = useState<OpenSeadragon.Viewer>();
  const [tilesFail, setTilesFail] = useState(false);
  const [loaded, setLoaded] = useState(false);

  const mount = useCallback(
    (element: HTMLDivElement) => {
      const tiles = {
        width: width_px!,
        height: height_px!,
        tileSize: tile_px,
        tileOverlap: 0,
        // The levels below the last that fits one tile add nothing, and each would read the whole slide.
        minLevel: Math.min(Math.log2(tile_px), Math.ceil(Math.log2(Math.max(width_px!, height_px!)))),
        getTileUrl: (level: number, column: number, row: number) => urls.tile(id, level, column, row),
      };
      const opened = OpenSeadragon({
        ...OPTIONS,
        element,
        tileSources: tiles,
      });
      opened.addOnceHandler("open", () => setViewer(opened));
      opened.addHandler("fully-loaded-change", ({ fullyLoaded }) => setLoaded(fullyLoaded));
      opened.addHandler("tile-load-failed", () => setTilesFail(true));
      opened.addHandler("tile-loaded", () => setTilesFail(false));
      opened.addHandler("canvas-key", (event) => {
        event.preventDefaultAction = TURNING_KEYS.has(event.originalEvent.key.toLowerCase());
      });
      return () => {
        setViewer(undefined);
        opened.destroy();
      };
    },
    [id, width_px, height_px, tile_px],
  );
  return { mount, viewer, loaded, tilesFail };
}

/** Calls `draw` now and with every frame of the slide, until what it returns is called. */
export function onEveryFrame(viewer: OpenSeadragon.Viewer, draw: () => void) {
  draw();
  viewer.addHandler("update-viewport", draw);
  return () => void viewer.removeHandler("update-viewport", draw);
}
