import OpenSeadragon from "openseadragon";
import { useCallback, useState } from "react";
import { urls } from "../../api/urls";
import type { Slide } from "../../slides/statuses";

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
  gestureSettingsTouch: { pinchRotate: true },
  animationTime: 0.5,
  maxTilesPerFrame: 6,
  // The default of 0.5 would fetch four times the screen's pixels at each objective's magnification.
  minPixelRatio: 0.6,
  zoomPerScroll: 1.4,
  maxZoomPixelRatio: 4,
  minZoomImageRatio: 0.5,
  preserveImageSizeOnResize: true,
  // Tiles that fail while the server restarts are asked for again.
  tileRetryMax: 12,
  tileRetryDelay: 2500,
};

/** Not through an `<img>`, whose decoded pixels the browser would keep for half a gigabyte of slides gone by. */
async function tileAt(url: string): Promise<CanvasRenderingContext2D> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(response.statusText);
  const bitmap = await createImageBitmap(await response.blob());
  const canvas = Object.assign(document.createElement("canvas"), { width: bitmap.width, height: bitmap.height });
  const context = canvas.getContext("2d")!;
  context.drawImage(bitmap, 0, 0);
  bitmap.close();
  return context;
}

/** Opens the slide in the element that gets `mount` as its ref. There is a `viewer` once it is open. */
export function useDeepZoom({ id, width_px, height_px, tile_px, mpp }: Slide) {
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
        downloadTileStart: (job: OpenSeadragon.ImageJob) =>
          void tileAt(job.src).then(
            (context) => job.finish(context, null, "context2d"),
            (error) => job.fail(String(error), null),
          ),
      };
      // So that 40× can be reached on a coarse scan too.
      const maxZoomPixelRatio = Math.max(OPTIONS.maxZoomPixelRatio!, 4 * (mpp ?? 0));
      const opened = OpenSeadragon({ ...OPTIONS, maxZoomPixelRatio, element, tileSources: tiles });
      opened.addOnceHandler("open", () => setViewer(opened));
      opened.addHandler("fully-loaded-change", ({ fullyLoaded }) => setLoaded(fullyLoaded));
      opened.addHandler("tile-load-failed", () => setTilesFail(true));
      opened.addHandler("tile-loaded", () => setTilesFail(false));
      opened.addHandler("canvas-key", (event) => {
        // The other keys are those of the help sheet, which work wherever the focus is.
        event.preventDefaultAction = !event.originalEvent.key.startsWith("Arrow");
      });
      return () => {
        setViewer(undefined);
        opened.destroy();
      };
    },
    [id, width_px, height_px, tile_px, mpp],
  );
  return { mount, viewer, loaded, tilesFail };
}

/** Calls `draw` now and with every frame of the slide, until what it returns is called. */
export function onEveryFrame(viewer: OpenSeadragon.Viewer, draw: () => void) {
  draw();
  viewer.addHandler("update-viewport", draw);
  return () => void viewer.removeHandler("update-viewport", draw);
}
