/** Changes that the server has not confirmed. The browser keeps a copy, so that closing the page does not lose them. */

import { createStore } from "../store";
import type { Region } from "./region";

export interface Change {
  slideId: string;
  id: string;
  /** Null deletes it. */
  region: Region | null;
  /** Why the server will not take it as it is. */
  refusal?: string;
}

const PREFIX = "unsaved-region ";

/** The latest for each region, by its id. */
export const unsaved = createStore<ReadonlyMap<string, Change>>(new Map());

let author: string | undefined;

/** What earlier visits left. Another person's stay as they are, unseen, until they sign in here again. */
export function takeUp(myId: string) {
  author = myId;
  const left = Object.keys(localStorage)
    .filter((key) => key.startsWith(PREFIX))
    .map((key) => JSON.parse(localStorage.getItem(key)!) as Change & { author?: string })
    .filter((change) => (change.author ?? myId) === myId);
  unsaved.set(new Map([...left.map((change) => [change.id, change] as const), ...unsaved.get()]));
}

export function keep(changes: Change[]) {
  unsaved.set(new Map([...unsaved.get(), ...changes.map((change) => [change.id, change] as const)]));
  try {
    for (const { id } of changes) localStorage.removeItem(PREFIX + id);
    for (const change of changes)
      localStorage.setItem(PREFIX + change.id, JSON.stringify({ ...change, author, refusal: undefined }));
  } catch {
    // The browser's store is full. They are still sent from here, and leaving the page asks first.
  }
}

/** Those that have not been overtaken by a later change. */
export const stillLatest = (changes: Change[]) => changes.filter((change) => unsaved.get().get(change.id) === change);

export function forget(changes: Change[]) {
  const left = new Map(unsaved.get());
  for (const { id } of stillLatest(changes)) {
    left.delete(id);
    localStorage.removeItem(PREFIX + id);
  }
  unsaved.set(left);
}

export function applied(regions: Region[], changes: Iterable<Change>): Region[] {
  const byId = new Map<string, Region | null>(regions.map((region) => [region.id, region]));
  for (const { id, region } of changes) byId.set(id, region);
  return [...byId.values()].filter((region) => region !== null);
}

// Another window has saved the region, or has changed it since. This one's copy, if it were sent, would undo that.
window.addEventListener("storage", ({ key }) => {
  const left = new Map(unsaved.get());
  if (key?.startsWith(PREFIX) && left.delete(key.slice(PREFIX.length))) unsaved.set(left);
});

window.addEventListener("beforeunload", (event) => {
  if (unsaved.get().size) event.preventDefault();
});
