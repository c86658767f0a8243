import { useMemo } from "react";
import type { Schemas } from "../api/client";
import { drawSquares, type Squares } from "../viewer/layers/raster";
import { useLegend } from "../viewer/legend/legends";
import { CanvasLayer } from "../viewer/stage/CanvasLayer";
import { count, number } from "../wording";
import { usePreview } from "./usePreview";

/** Greenish, so that it is not taken for dense, dark tissue. */
const SLATE = [30, 74, 82];

/** Over the patches that are left out, so that those that are kept can be judged as they are. */
export function Veil({ analysis }: { analysis: Schemas["AnalysisOut"] }) {
  const { preview, kept } = usePreview(analysis);
  return preview && kept && <Veiled squares={preview} kept={kept} />;
}

function Veiled({ squares, kept }: { squares: Squares; kept: boolean[] }) {
  const draw = useMemo(() => {
    const entries = Float32Array.from(kept, (is) => (is ? -1 : 0));
    return drawSquares(squares, { entries, palette: [SLATE], blends: false }, false);
  }, [squares, kept]);
  const label = `Left out: ${number(kept.filter((is) => !is).length)} of ${count(kept.length, "patch", "patches")}`;
  useLegend({ title: "Limit", swatches: [{ colour: `rgb(${SLATE.join()})`, label }] });
  return <CanvasLayer label="Patches that the limit leaves out" draw={draw} opacity={0.7} />;
}
