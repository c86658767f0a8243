import { VisuallyHidden } from "@mantine/core";
import Plotly from "plotly.js-cartesian-dist-min";
import { useId, useState, type KeyboardEvent, type ReactNode } from "react";
import { marksOf, type Figure, type Mark } from "./figure";
import classes from "./Plot.module.css";

const STEPS: Partial<Record<string, number>> = {
  ArrowRight: 1,
  ArrowDown: 1,
  ArrowLeft: -1,
  ArrowUp: -1,
  PageDown: 10,
  PageUp: -10,
  End: Infinity,
  Home: -Infinity,
};

/** Plotly draws at most one label in 50 ms, so that of a quick second key comes late. */
const LABEL_MS = 60;

interface Props {
  chart: Figure;
  onPick: (value: unknown) => void;
  /** Where the marks are patients. The second argument says that they are only to be added. */
  onSelect?: (patients: number[], adding: boolean) => void;
  /** The plot. */
  children: ReactNode;
}

/** Does by keyboard what the pointer does in a chart: it points at one mark after another, and picks or selects it. */
export function Keys({ chart, onPick, onSelect, children }: Props) {
  const [at, setAt] = useState(-1);
  const [said, say] = useState("");
  const help = useId();

  function press(event: KeyboardEvent<HTMLElement>) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const [marks, step] = [marksOf(chart), STEPS[event.key]];
    const patients = (some: Mark[]) => some.map(({ value }) => value as number);
    if (step && marks.length) {
      const next = Math.max(0, Math.min(marks.length - 1, at + step));
      const passed = marks.slice(Math.max(0, Math.min(at, next)), Math.max(at, next) + 1);
      if (event.shiftKey) onSelect?.(patients(passed), true);
      setAt(next);
      point(event.currentTarget, marks[next]!);
    } else if (event.key === " " && marks[at] && onSelect) {
      onSelect(patients([marks[at]]), false);
    } else if (["Enter", " "].includes(event.key) && marks[at]) {
      onPick(marks[at].value);
    } else return;
    event.preventDefault();
  }

  function point(around: HTMLElement, { curveNumber, place }: Mark) {
    const plot = plotIn(around);
    Plotly.Fx.hover(plot, [{ curveNumber, ...place }], `${(chart.data[curveNumber]!.xaxis as string) ?? "x"}y`);
    setTimeout(() => say(labelIn(plot)), LABEL_MS);
  }

  return (
    <div
      role="application"
      aria-label={`Marks of “${chart.title}”`}
      aria-describedby={help}
      tabIndex={0}
      className={classes.keys}
      onKeyDown={press}
      onBlur={(event) => Plotly.Fx.unhover(plotIn(event.currentTarget))}
    >
      {children}
      <div id={help} className={classes.help}>
        Arrows move, Enter picks.{onSelect && " Space selects, and Shift with arrows selects a stretch."}
      </div>
      <VisuallyHidden aria-live="polite">{said}</VisuallyHidden>
    </div>
  );
}

const plotIn = (around: HTMLElement) => around.querySelector<HTMLElement>(".js-plotly-plot")!;

function labelIn(plot: HTMLElement) {
  const lines = plot.querySelectorAll(".hovertext .line");
  return [...(lines.length ? lines : plot.querySelectorAll(".hovertext"))].map((line) => line.textContent).join(", ");
}
