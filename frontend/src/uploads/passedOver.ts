/** The files that were not taken for slides, kept until the user has seen why. */

import { answer, api } from "../api/client";
import { queryClient } from "../api/queryClient";
import { createStore, useStore } from "../store";

const ASK_EVERY_MS = 1000;
/** Only pictures are passed over on a guess from their names. */
const MAY_BE_A_SLIDE = /\.(tiff?|btf|tf8|png|jpe?g|jp[2x]|j2k)$/i;

export interface PassedOver {
  cohortId: string;
  path: string;
  reason: string;
  /** Takes it for a slide after all. What was in an archive is gone. */
  add?: () => unknown;
}

const store = createStore<PassedOver[]>([]);

export const usePassedOver = (cohortId: string) => useStore(store).filter((file) => file.cohortId === cohortId);

export function forgetPassedOver(files: PassedOver[]) {
  const keys = new Set(files.map(({ cohortId, path }) => cohortId + path));
  store.set(store.get().filter(({ cohortId, path }) => !keys.has(cohortId + path)));
}

export function notePassedOver(cohortId: string, reasons: Record<string, string>, add?: (path: string) => unknown) {
  const files = Object.entries(reasons).map(([path, reason]) => ({
    cohortId,
    path,
    reason,
    add: add && MAY_BE_A_SLIDE.test(path) ? () => add(path) : undefined,
  }));
  forgetPassedOver(files);
  store.set([...store.get(), ...files]);
}

/** An archive is sorted only once a worker has unpacked it. */
export async function followArchive(cohortId: string, uploadId: string): Promise<void> {
  const params = { path: { upload_id: uploadId } };
  const { waiting, passed_over } = await queryClient.fetchQuery({
    queryKey: ["archive", uploadId],
    queryFn: () => answer(api.GET("/api/v1/uploads/{upload_id}/archive", { params })),
    staleTime: 0,
  });
  if (!waiting) return notePassedOver(cohortId, passed_over);
  await new Promise((resolve) => setTimeout(resolve, ASK_EVERY_MS));
  return followArchive(cohortId, uploadId);
}
