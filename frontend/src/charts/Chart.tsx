import { lazy } from "react";
import { Boundary } from "../components/Boundary";
import type { PlotProps } from "./Plot";

const Plot = lazy(async () => ({ default: (await import("./Plot")).Plot }));

/** A figure as the server built it. */
export function Chart(props: PlotProps) {
  return (
    <Boundary height={Number(props.chart.layout.height)}>
      <Plot {...props} />
    </Boundary>
  );
}
