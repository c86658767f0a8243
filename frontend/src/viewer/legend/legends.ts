/** Legends are data, so that a pane and its snapshot show the same. */

import { useEffect } from "react";
import { useStage } from "../stage/context";

export interface Legend {
  title: string;
  /** Evenly spaced colours, what their two ends mean, and the stretch that is hidden, from 0 to 1. */
  ramp?: { colours: string[]; ends: [string, string]; hidden?: [number, number] };
  swatches?: { colour: string; label: string }[];
  /** Which scale it is. */
  note?: string;
}

/** Shows it in the pane for as long as the caller is there. */
export function useLegend(legend: Legend | undefined) {
  const { legends } = useStage();
  const written = JSON.stringify(legend) as string | undefined;
  useEffect(() => {
    if (!written) return;
    const own = JSON.parse(written) as Legend;
    legends.set([...legends.get(), own].toSorted((a, b) => a.title.localeCompare(b.title)));
    return () => legends.set(legends.get().filter((other) => other !== own));
  }, [legends, written]);
}
