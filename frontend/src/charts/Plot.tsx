import type { LegendClickEvent, PlotlyHTMLElement, PlotMouseEvent, PlotSelectionEvent } from "plotly.js";
import Plotly from "plotly.js-cartesian-dist-min";
import { useEffect, useEffectEvent, useRef } from "react";
import type { Selection } from "../selection/useSelection";
import { groupOf, hasGroups, isOfPatients, type Figure, type Trace } from "./figure";
import { highlighted } from "./highlight";
import { Keys } from "./Keys";
import { restyled, useLook } from "./look";
import classes from "./Plot.module.css";

const CONFIG = { displayModeBar: false, showSendToCloud: false, showTips: false };
const INK = "#30363c";
const HOVER = { bgcolor: "#ffffff", bordercolor: "#8a8f98", font: { color: INK, size: 13 } };

export interface PlotProps<Picked> {
  chart: Figure;
  /** A position on the y axis to set apart with a band. */
  selectedRow?: number;
  /** Gets the `customdata` of the point that was clicked. */
  onPick?: (picked: Picked) => void;
}

interface Props extends PlotProps<unknown> {
  /** For a chart that shows patients, or groups of them. */
  selection?: Selection;
  dragmode: "select" | "lasso" | false;
}

export function Plot({ chart, selectedRow, onPick, selection, dragmode }: Props) {
  const ref = useRef<HTMLDivElement>(null);
  const shiftHeld = useRef(false);
  const { dark, scale } = useLook();
  const selected = selection?.selected;
  const picksPatients = selection && !hasGroups(chart);

  const draw = useEffectEvent(() => {
    const layout = {
      ...chart.layout,
      font: { ...(chart.layout.font as object), color: INK },
      hoverlabel: HOVER,
      dragmode,
      ...(selectedRow !== undefined && { shapes: [band(selectedRow)] }),
    };
    // Both are copies: Plotly writes into what it is given, and the chart belongs to the cache.
    const [data, frame] = restyled([selected ? highlighted(chart, selected) : chart.data, layout] as const, {
      dark,
      scale,
    });
    void Plotly.react(ref.current!, data, frame as object, CONFIG);
  });
  useEffect(() => draw(), [chart, selectedRow, selected, dragmode, dark, scale]);

  function pick(value: unknown, adding = false) {
    const group = groupOf(chart, value);
    if (selection && adding) selection.toggle(group ?? (picksPatients ? [value as number] : []));
    else if (selection && group) selection.set(selection.holds(group) && selected?.size === group.length ? [] : group);
    else onPick?.(value);
  }

  const clicked = useEffectEvent(({ points: [point] }: PlotMouseEvent) => {
    if (point?.customdata !== undefined) pick(point.customdata, shiftHeld.current);
  });
  const legendClicked = useEffectEvent(({ curveNumber }: LegendClickEvent) => {
    if (!selection) return true;
    pick(chart.data[curveNumber]!.legendgroup, shiftHeld.current);
    return false;
  });
  const dragged = useEffectEvent((event?: PlotSelectionEvent) => {
    // Plotly also reports a click, and the removal of its own outline.
    if (!selection || !(event?.range ?? event?.lassoPoints)) return;
    const inside = event.points.filter(({ data }) => isOfPatients(data as unknown as Trace));
    selection.set([...(shiftHeld.current ? selection.selected : []), ...inside.map((one) => one.customdata as number)]);
    draw();
  });

  useEffect(() => {
    const plot = ref.current as unknown as PlotlyHTMLElement;
    plot.on("plotly_click", (event) => clicked(event));
    plot.on("plotly_legendclick", (event) => legendClicked(event));
    plot.on("plotly_selected", (event) => dragged(event));
    // Plotly's own `responsive` follows the window only, and a card can change its width without that.
    const resizing = new ResizeObserver(() => plot.offsetWidth && Plotly.Plots.resize(plot));
    resizing.observe(plot);
    return () => {
      resizing.disconnect();
      Plotly.purge(plot);
    };
  }, []);

  const picks = onPick ?? selection;
  const plot = (
    <div
      ref={ref}
      role="img"
      aria-label={chart.title}
      className={picks && classes.clickable}
      style={{ height: Number(chart.layout.height) * scale }}
      onPointerDownCapture={(event) => (shiftHeld.current = event.shiftKey)}
    />
  );
  if (!picks) return plot;
  const select = (patients: number[], adding: boolean) =>
    adding ? selection!.set([...selection!.selected, ...patients]) : selection!.toggle(patients);
  return (
    <Keys chart={chart} onPick={pick} onSelect={picksPatients ? select : undefined}>
      {plot}
    </Keys>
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
  fillcolor: "rgba(71, 161, 140, 0.16)",
  line: { width: 0 },
});
