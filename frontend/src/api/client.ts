import createClient from "openapi-fetch";
import { newId } from "../ids";
import { createStore } from "../store";
import type { components, paths } from "./schema";

export type Schemas = components["schemas"];

export const api = createClient<paths>({ fetch: send });

/** What the latest answer, or the lack of one, said about the server. */
export const connection = createStore<"connected" | "unreachable" | "signed-out">("connected");

/** Its message is a sentence for the user. */
export class ApiError extends Error {
  /** `status` is 0 where there was no answer. */
  constructor(
    readonly status: number,
    body?: unknown,
  ) {
    super(detailOf(body) ?? (isUnreachable(status) ? "The server cannot be reached." : unexplained(status)));
  }
}

/** A proxy answers with 502 to 504 while the server behind it restarts. */
export const isUnreachable = (status: number) => [0, 502, 503, 504].includes(status);

const unexplained = (status: number) => `The server failed (error ${status}). Its log says why.`;

function detailOf(body: unknown): string | undefined {
  const detail = (body as Partial<Schemas["Problem"]> | undefined)?.detail;
  return typeof detail === "string" ? detail : undefined;
}

/** Their answers are secrets, which the server keeps no copy of, so it would do the same thing twice. */
const OF_ACCOUNTS = /^\/api\/v1\/(session|account|people|invitations?)(\/|$)/;
/** Half a minute in all, which outlasts a restart. */
const PAUSES_MS = [500, 1000, 2000, 3000, 4000, 5000, 5000, 5000, 5000];

/** A POST that got no answer may have taken effect. With a key it can be sent again, and still takes effect once. */
async function send(request: Request): Promise<Response> {
  if (request.method !== "POST" || OF_ACCOUNTS.test(new URL(request.url).pathname)) return fetch(request);
  request.headers.set("Idempotency-Key", newId());
  for (const pause of PAUSES_MS) {
    const response = await fetch(request.clone()).catch(() => request.signal.throwIfAborted());
    if (!response || isUnreachable(response.status)) connection.set("unreachable");
    else if (response.status !== 409 || !response.headers.has("Retry-After")) return response;
    await new Promise((resolve) => setTimeout(resolve, pause));
  }
  return fetch(request);
}

/** The body of the answer. Anything but success is thrown as an `ApiError`. */
export async function answer<T>(request: Promise<{ data?: T; error?: unknown; response: Response }>): Promise<T> {
  const result = await request.catch((error: unknown) => {
    if (error instanceof DOMException && error.name === "AbortError") throw error;
  });
  const status = result?.response.status ?? 0;
  connection.set(status === 401 ? "signed-out" : isUnreachable(status) ? "unreachable" : "connected");
  if (!result?.response.ok) throw new ApiError(status, result?.error);
  return result.data as T;
}

/** Request options that send a file's bytes as the body, which OpenAPI types as a string. */
export const rawBody = (file: File) => ({
  body: "",
  bodySerializer: () => file,
  headers: { "Content-Type": "application/octet-stream" },
});
