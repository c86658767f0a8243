import { useMemo } from "react";
import { drawSquares, type Squares } from "../viewer/layers/raster";
import { useLegend } from "../viewer/legend/legends";
import { CanvasLayer } from "../viewer/stage/CanvasLayer";

const SLATE = [38, 46, 56];

/** Over the patches that are left out, so that those that are kept can be judged as they are. */
export function Veil({ squares, kept }: { squares: Squares; kept: boolean[] }) {
  const draw = useMemo(() => {
    const entries = Float32Array.from(kept, (is) => (is ? -1 : 0));
    return drawSquares(squares, { entries, palette: [SLATE], blends: false }, false);
  }, [squares, kept]);
  useLegend({ title: "Limit", swatches: [{ colour: `rgb(${SLATE.join()})`, label: "Left out" }] });
  return <CanvasLayer label="Patches that the limit leaves out" draw={draw} opacity={0.7} />;
}
