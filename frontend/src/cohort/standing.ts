/** How a step of a cohort stands, and the part of that which analyses, measurements and fusion studies share. */

import type { Schemas } from "../api/client";
import { number, percent } from "../wording";

/** Something for the user to do, and where. */
export interface Todo {
  text: string;
  to: string;
}

export interface Step {
  title: string;
  to: string;
  /** What there is so far. */
  summary?: string;
  /** In its place, for those who can add something. */
  invitation: string;
  done: boolean;
  /** What is under way. */
  running?: string;
  /** What has failed, is held, or is out of date. */
  problem?: string;
  todo?: Todo;
}

export const listed = (counts: Record<string, number>) =>
  Object.entries(counts)
    .filter(([, value]) => value)
    .map(([label, value]) => `${number(value)} ${label}`)
    .join(" · ");

export type Run = Pick<Schemas["AnalysisOut"], "state" | "stages" | "out_of_date"> & {
  /** As it stands in a sentence. */
  called: string;
  /** Why it cannot be started as it is. */
  problem?: string | null;
  to: string;
};

export const isCurrent = (run: Pick<Run, "state" | "out_of_date">) => run.state === "done" && !run.out_of_date;

export function progressOf(stages: Run["stages"]): string {
  const stage = stages.find(({ state }) => state === "running");
  return stage ? `${stage.title} · ${percent(stage.progress)}` : "Waiting its turn";
}

const WAYS_ON = {
  new: (called: string) => `Start ${called}.`,
  failed: (called: string) => `See why ${called} failed, and try again.`,
  cancelled: (called: string) => `Resume ${called}, which was cancelled.`,
  done: (called: string) => `Update ${called}, whose inputs have changed.`,
};

/** Of runs from the oldest to the newest. One that a later run has overtaken is counted, but is not the next thing to do. */
export function ofRuns(runs: Run[]): Pick<Step, "running" | "problem" | "todo"> {
  const having = (state: Run["state"]) => runs.filter((run) => run.state === state && !isCurrent(run));
  const [running, last] = [having("running"), runs.at(-1)];
  const busy = running.find(({ stages }) => stages.some(({ state }) => state === "running")) ?? running[0];
  return {
    running: busy && progressOf(busy.stages) + (running.length > 1 ? `, and ${running.length - 1} more` : ""),
    problem: listed({ failed: having("failed").length, "out of date": having("done").length }),
    todo:
      last && last.state !== "running" && !isCurrent(last)
        ? {
            text: last.problem ? `See why ${last.called} cannot be run.` : WAYS_ON[last.state](last.called),
            to: last.to,
          }
        : undefined,
  };
}
