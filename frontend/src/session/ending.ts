/** The sign-in screen stands in for the one that was open, whose address stays, until the session is back. */

import { answer, api, connection } from "../api/client";
import { queryClient } from "../api/queryClient";
import { createStore } from "../store";
import { fetchMe, meQuery } from "./me";

const CHECK_EVERY_MS = 60_000;

export const signedOut = createStore(false);

connection.subscribe(() => connection.get() === "signed-out" && signedOut.set(true));

export async function resume() {
  await fetchMe();
  signedOut.set(false);
}

export async function signOut() {
  await answer(api.DELETE("/api/v1/session"));
  // Unfinished uploads are remembered by their files' names, which may be patients'.
  for (const key of Object.keys(localStorage)) if (key.startsWith("tus::")) localStorage.removeItem(key);
  location.assign("/");
}

// Tiles and pictures fail silently, so someone who only pans would not learn that the session has ended.
for (const gesture of ["pointerdown", "keydown", "wheel"])
  addEventListener(gesture, check, { capture: true, passive: true });

function check() {
  if (queryClient.getQueryData(meQuery.queryKey))
    void queryClient.prefetchQuery({ ...meQuery, staleTime: CHECK_EVERY_MS });
}
