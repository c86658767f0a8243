/** Sends each change at once, one request at a time, and goes on trying for as long as the page is open. */

import { notifications } from "@mantine/notifications";
import { answer, api, ApiError } from "../api/client";
import { queryClient } from "../api/queryClient";
import { myId } from "../session/me";
import { regionsQuery } from "./queries";
import type { Region } from "./region";
import { applied, forget, keep, stillLatest, takeUp, unsaved, type Change } from "./unsaved";

const RETRY_MS = 2000;
/** Well within the server's limit on a request. */
const MOST_VERTICES = 100_000;
const NOTICE = { id: "unsaved-regions", color: "red", autoClose: false, title: "Some regions are not saved" } as const;

/** A window that had not heard of another's change would take it back with its own next one. */
const otherWindows = new BroadcastChannel("saved-regions");
otherWindows.onmessage = ({ data }: MessageEvent<Change[]>) => void takeIn(data).then(refreshResults);

let sending = false;

export function save(changes: Change[]) {
  keep(changes);
  void sendAll();
}

async function sendAll() {
  if (sending) return;
  sending = true;
  let isRetry = false;
  for (let batch = nextBatch(); batch.length; batch = nextBatch(batch[0]!.slideId)) {
    try {
      if (isRetry) await requireSamePerson();
      await send(batch);
      notifications.hide(NOTICE.id);
    } catch (error) {
      isRetry = true;
      const message = `${(error as Error).message} They are kept in this browser, and are saved as soon as they can be.`;
      notifications.show({ ...NOTICE, message });
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
  sending = false;
}

/** Under a colleague's session they would be saved in that name, or dropped for want of access. */
async function requireSamePerson() {
  // `fetchMe` would reload the page, which asks about the unsaved regions, at every retry.
  const me = await answer(api.GET("/api/v1/session"));
  if (me.id !== (await myId)) throw new Error("Someone else is signed in.");
}

/** Slides take turns, so that one that cannot be saved to does not hold up the others. */
function nextBatch(lastSlide = ""): Change[] {
  const waiting = [...unsaved.get().values()].filter(({ refusal }) => !refusal);
  const slides = [...new Set(waiting.map(({ slideId }) => slideId))];
  const next = slides[(slides.indexOf(lastSlide) + 1) % slides.length];
  let vertices = 0;
  return waiting
    .filter(({ slideId }) => slideId === next)
    .filter(({ region }, i) => {
      vertices += [region, region?.replaces].flatMap((shape) => shape?.polygons.flat(2) ?? []).length;
      return i === 0 || vertices < MOST_VERTICES;
    });
}

async function send(batch: Change[]) {
  const slide_id = batch[0]!.slideId;
  const body = {
    put: batch.flatMap(({ region }) => (region ? [{ ...region, area_px2: undefined, perimeter_px: undefined }] : [])),
    delete: batch.flatMap(({ id, region }) => (region ? [] : [id])),
  };
  try {
    const request = api.PATCH("/api/v1/slides/{slide_id}/regions", { params: { path: { slide_id } }, body });
    const put = (await answer(request)) as Region[];
    await confirm(batch, put);
  } catch (error) {
    if (!(error instanceof ApiError && [403, 404, 413, 422].includes(error.status))) throw error;
    // One that is refused must not hold up the others.
    if ([413, 422].includes(error.status) && batch.length > 1) {
      for (const half of [batch.slice(0, batch.length >> 1), batch.slice(batch.length >> 1)]) await send(half);
      return;
    }
    notifications.show({ ...NOTICE, id: error.message, message: error.message });
    if (error.status === 403) void queryClient.invalidateQueries({ queryKey: ["cohort"] });
    if (error.status === 404) forget(batch);
    else keep(stillLatest(batch).map((change) => ({ ...change, refusal: error.message })));
  }
}

const bearing = (region?: Region | null) => JSON.stringify([region?.role, region?.structure, region?.polygons]);

async function confirm(batch: Change[], put: Region[]) {
  const now = new Map(put.map((region) => [region.id, region]));
  const saved = batch.map((change) => ({ ...change, region: now.get(change.id) ?? null }));
  otherWindows.postMessage(saved);
  const dates = await takeIn(saved);
  forget(batch);
  refreshResults(dates);
}

/** Of one slide. Gives whether they may date a result, as anything but a label or a comment may. */
async function takeIn(saved: Change[]): Promise<boolean> {
  const { queryKey } = regionsQuery(saved[0]!.slideId);
  // An answer that is on its way would be from before the change.
  await queryClient.cancelQueries({ queryKey });
  const before = queryClient.getQueryData(queryKey);
  const earlier = new Map(before?.map((region) => [region.id, region]));
  if (before) queryClient.setQueryData(queryKey, applied(before, saved));
  else await queryClient.refetchQueries({ queryKey });
  return saved.some(({ id, region }) => bearing(region) !== bearing(earlier.get(id)));
}

function refreshResults(due: boolean) {
  if (due) void queryClient.invalidateQueries({ predicate: ({ queryKey }) => queryKey[0] !== "regions" });
}

void myId.then(takeUp).then(sendAll);
