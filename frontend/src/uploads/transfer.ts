/** Sending one file by the tus protocol. */

import { DetailedError, Upload } from "tus-js-client";
import { ApiError, isUnreachable } from "../api/client";
import { urls } from "../api/urls";
import { newId } from "../ids";

const CHUNK_BYTES = 32 * 2 ** 20;
/** An hour in all, to outlast a restart of the server. The count begins again whenever bytes get through. */
const RETRY_DELAYS_MS = [0, 1000, 2000, ...Array<number>(720).fill(5000)];
const OFFSET_CONFLICT = 409;

export interface Destination {
  cohortId: string;
  /** Without one, the file is a slide. */
  featureSetId?: string;
}

/** The same file dropped on the same place goes on where it stopped, also after a reload. */
export const fingerprint = ({ cohortId, featureSetId }: Destination, file: File) =>
  JSON.stringify([featureSetId ?? cohortId, file.name, file.size, file.lastModified]);

/**
 * Resolves to the upload's id once the file has arrived, or to none if it is cancelled.
 * Cancelling also deletes what the server has of it.
 */
export function transfer(to: Destination, file: File, signal: AbortSignal, onProgress: (sent: number) => void) {
  return new Promise<string | undefined>((resolve, reject) => {
    let key = newId();
    const upload: Upload = new Upload(file, {
      endpoint: urls.uploads(to.cohortId),
      metadata: { filename: file.name, ...(to.featureSetId && { feature_set: to.featureSetId }) },
      chunkSize: CHUNK_BYTES,
      retryDelays: RETRY_DELAYS_MS,
      fingerprint: () => Promise.resolve(fingerprint(to, file)),
      removeFingerprintOnSuccess: true,
      onShouldRetry: (error) => isUnreachable(statusOf(error)) || statusOf(error) === OFFSET_CONFLICT,
      onBeforeRequest(request) {
        if (request.getMethod() === "POST") request.setHeader("Idempotency-Key", key);
      },
      // An upload that has gone from the server is begun anew, and must not get the first answer again.
      onAfterResponse(request, response) {
        if (request.getMethod() === "POST" && !isUnreachable(response.getStatus())) key = newId();
      },
      onProgress,
      onSuccess: () => resolve(upload.url?.split("/").at(-1)),
      onError: (error) => reject(explained(error)),
    });
    signal.addEventListener("abort", () => {
      // What cannot be deleted now is only an unfinished upload, which never becomes a slide.
      upload.abort(true).catch(() => undefined);
      resolve(undefined);
    });
    upload.findPreviousUploads().then(([previous]) => {
      if (previous) upload.resumeFromPreviousUpload(previous);
      if (!signal.aborted) upload.start();
    }, reject);
  });
}

const statusOf = (error: DetailedError) => error.originalResponse?.getStatus() ?? 0;

function explained(error: Error): Error {
  if (!(error instanceof DetailedError)) return error;
  try {
    return new ApiError(statusOf(error), JSON.parse(error.originalResponse?.getBody() ?? ""));
  } catch {
    return new ApiError(statusOf(error));
  }
}
