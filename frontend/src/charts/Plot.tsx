import type { PlotlyHTMLElement, PlotMouseEvent } from "plotly.js";
import Plotly from "plotly.js-cartesian-dist-min";
import { useEffect, useEffectEvent, useRef } from "react";
import type { Schemas } from "../api/client";
import classes from "./Plot.module.css";

const CONFIG = { displayModeBar: false, showSendToCloud: false };

export interface PlotProps<Picked> {
  chart: Schemas["Chart"];
  /** A position on the y axis to set apart with a band. */
  selectedRow?: number;
  /** Gets the `customdata` of the point that was clicked. */
  onPick?: (picked: Picked) => void;
}

export function Plot({ chart, selectedRow, onPick }: PlotProps<unknown>) {
  const ref = useRef<HTMLDivElement>(null);
  const pick = useEffectEvent(({ points: [point] }: PlotMouseEvent) => {
    if (point?.customdata !== undefined) onPick?.(point.customdata);
  });

  useEffect(() => {
    // Plotly writes into what it is given, and this belongs to the cache.
    const { data, layout } = structuredClone(chart);
    if (selectedRow !== undefined) layout.shapes = [band(selectedRow)];
    void Plotly.react(ref.current!, data, layout, CONFIG);
  }, [chart, selectedRow]);

  useEffect(() => {
    const plot = ref.current as unknown as PlotlyHTMLElement;
    plot.on("plotly_click", (event) => pick(event));
    // Plotly's own `responsive` follows the window only, and a card can change its width without that.
    const resizing = new ResizeObserver(() => plot.offsetWidth && Plotly.Plots.resize(plot));
    resizing.observe(plot);
    return () => {
      resizing.disconnect();
      Plotly.purge(plot);
    };
  }, []);

  return (
    <div
      ref={ref}
      role="img"
      aria-label={chart.title}
      className={onPick && classes.clickable}
      style={{ height: Number(chart.layout.height) }}
    />
  );
}

const band = (row: number) => ({
  type: "rect",
  layer: "below",
  xref: "paper",
  x0: 0,
  x1: 1,
  y0: row - 0.5,
  y1: row + 0.5,
  fillcolor: "rgba(29, 111, 97, 0.12)",
  line: { width: 0 },
});
