/** The uploads of this tab. They live outside React, so that they go on while the user moves between screens. */

import { featureSetsQuery, slidesQuery } from "../api/queries";
import { queryClient } from "../api/queryClient";
import { createStore, useStore } from "../store";
import { followArchive } from "./passedOver";
import { fingerprint, transfer, type Destination } from "./transfer";

/** A browser opens six connections to a server, and the screens need some. */
const AT_ONCE = 3;

export interface FileUpload extends Destination {
  key: string;
  file: File;
  state: "waiting" | "sending" | "done" | "failed";
  sentBytes: number;
  problem?: string;
  controller: AbortController;
}

const uploads = createStore<FileUpload[]>([]);

export const isUnderWay = ({ state }: FileUpload) => state === "waiting" || state === "sending";

export const useUploads = (cohortId?: string) =>
  useStore(uploads).filter((upload) => !cohortId || upload.cohortId === cohortId);

export function bytesOf(batch: FileUpload[]) {
  const counted = batch.filter(({ state }) => state !== "failed");
  const sent = counted.reduce((sum, { sentBytes }) => sum + sentBytes, 0);
  const total = counted.reduce((sum, { file }) => sum + file.size, 0);
  return { sent, total, share: total ? sent / total : 0 };
}

/** A file that is already under way is left to go on. One that failed is tried again. */
export function addUploads(to: Destination, files: File[]) {
  const byKey = new Map(uploads.get().map((upload) => [upload.key, upload]));
  for (const file of files) {
    const key = fingerprint(to, file);
    const known = byKey.get(key);
    if (known && isUnderWay(known)) continue;
    byKey.set(key, { ...to, key, file, state: "waiting", sentBytes: 0, controller: new AbortController() });
  }
  uploads.set([...byKey.values()]);
  advance();
}

export function cancelUploads(cancelled: FileUpload[]) {
  const keys = new Set(cancelled.map(({ key }) => key));
  uploads.set(uploads.get().filter(({ key }) => !keys.has(key)));
  cancelled.filter(isUnderWay).forEach(({ controller }) => controller.abort());
  advance();
}

function advance() {
  const having = (state: FileUpload["state"]) => uploads.get().filter((upload) => upload.state === state);
  for (const upload of having("waiting").slice(0, AT_ONCE - having("sending").length)) void send(upload);
  // Finished files count towards the progress until the whole batch is through.
  if (!uploads.get().some(isUnderWay)) uploads.set(having("failed"));
}

async function send({ cohortId, featureSetId, file, controller }: FileUpload) {
  const update = (changes: Partial<FileUpload>) =>
    uploads.set(uploads.get().map((upload) => (upload.controller === controller ? { ...upload, ...changes } : upload)));

  update({ state: "sending" });
  try {
    const id = await transfer({ cohortId, featureSetId }, file, controller.signal, (sentBytes) =>
      update({ sentBytes }),
    );
    const { queryKey } = featureSetId ? featureSetsQuery(cohortId) : slidesQuery(cohortId);
    if (!controller.signal.aborted) await queryClient.invalidateQueries({ queryKey });
    // It fails only where the slide has been removed meanwhile.
    if (id && !featureSetId && /\.(zip|tar)$/i.test(file.name)) followArchive(cohortId, id).catch(() => undefined);
    update({ state: "done", sentBytes: file.size });
  } catch (error) {
    update({ state: "failed", problem: (error as Error).message });
  }
  advance();
}

window.addEventListener("beforeunload", (event) => {
  if (uploads.get().some(isUnderWay)) event.preventDefault();
});
