/** Undo and redo, for each slide. Both are changes like any other, and are saved at once. */

import { createStore } from "../store";
import { save } from "./saving";
import type { Change } from "./unsaved";

interface Step {
  before: Change[];
  after: Change[];
  /** Steps of the same topic in a row, such as the letters of a label, are undone together. */
  topic?: string;
}

const MOST_STEPS = 200;

export const histories = createStore<Partial<Record<string, { done: Step[]; undone: Step[] }>>>({});

const historyOf = (slideId: string) => histories.get()[slideId] ?? { done: [], undone: [] };

function record(slideId: string, done: Step[], undone: Step[], changes: Change[]) {
  histories.set({ ...histories.get(), [slideId]: { done: done.slice(-MOST_STEPS), undone } });
  // Copies, since a change that is sent again is told from the earlier sending by its identity.
  save(changes.map((change) => ({ ...change })));
}

export function commit(slideId: string, step: Step) {
  const { done, undone } = historyOf(slideId);
  const last = done.at(-1);
  const continues = step.topic && last?.topic === step.topic && !undone.length;
  record(slideId, continues ? done.with(-1, { ...step, before: last.before }) : [...done, step], [], step.after);
}

export function undo(slideId: string) {
  const { done, undone } = historyOf(slideId);
  const step = done.at(-1);
  if (step) record(slideId, done.slice(0, -1), [...undone, step], step.before);
}

export function redo(slideId: string) {
  const { done, undone } = historyOf(slideId);
  const step = undone.at(-1);
  if (step) record(slideId, [...done, step], undone.slice(0, -1), step.after);
}
