import { useQueryClient } from "@tanstack/react-query";
import { useEffect, useMemo, useState } from "react";
import { useLegend } from "../legend/legends";
import { CanvasLayer, type Draw } from "../stage/CanvasLayer";
import { useStage } from "../stage/context";
import { coloured } from "./colouring";
import { TISSUE } from "./layer";
import { drawSquares } from "./raster";
import { useLayer } from "./useLayer";

const TISSUE_COLOUR = "#00c78c";

export function MapLayer() {
  const { slide } = useStage();
  const { layer, map, placing, scope, opacity, threshold, smooth } = useLayer();
  const shown = useMemo(
    () => map && placing && coloured(layer, map, placing, scope, threshold / 100),
    // eslint-disable-next-line react-hooks/exhaustive-deps -- A layer is made anew at each render, and its map stands for it.
    [map, placing, scope, threshold],
  );
  const draw = useMemo(() => map && shown && drawSquares(map, shown.colouring, smooth), [map, shown, smooth]);
  useLegend(shown?.legend);

  const queries = useQueryClient();
  useEffect(
    // Later, when this pane's own queries have let go.
    () => () =>
      void setTimeout(() =>
        queries.removeQueries({ queryKey: ["map", slide.id], predicate: (query) => !query.getObserversCount() }),
      ),
    [queries, slide.id],
  );

  if (layer === TISSUE) return slide.mask_url && <MaskLayer url={slide.mask_url} opacity={opacity} smooth={smooth} />;
  return draw && <CanvasLayer label="Overlay" draw={draw} opacity={opacity / 100} />;
}

function MaskLayer({ url, opacity, smooth }: { url: string; opacity: number; smooth: boolean }) {
  const { width_px, height_px } = useStage().slide;
  const [mask, setMask] = useState<HTMLImageElement>();
  useEffect(() => {
    const image = Object.assign(new Image(), { src: url, onload: () => setMask(image) });
    return () => void Object.assign(image, { onload: null });
  }, [url]);
  useLegend({ title: TISSUE.title, swatches: [{ colour: TISSUE_COLOUR, label: "Tissue" }] });
  const draw = useMemo<Draw | undefined>(
    () =>
      mask &&
      ((context) => {
        Object.assign(context, { imageSmoothingEnabled: smooth }).drawImage(mask, 0, 0, width_px!, height_px!);
        Object.assign(context, { globalCompositeOperation: "source-in", fillStyle: TISSUE_COLOUR });
        context.fillRect(0, 0, width_px!, height_px!);
      }),
    [mask, smooth, width_px, height_px],
  );
  return draw && <CanvasLayer label="Overlay" draw={draw} opacity={opacity / 100} />;
}
