import { queryOptions, useSuspenseQuery } from "@tanstack/react-query";
import { answer, api } from "../api/client";

let known: string | undefined;
let tell: (id: string) => void;

/** The id of the person whom this page is for, once someone is signed in. It never changes. */
export const myId = new Promise<string>((resolve) => (tell = resolve));

export async function fetchMe() {
  const me = await answer(api.GET("/api/v1/session"));
  // Someone else has signed in, here or in another tab. Nothing that this page holds is for them.
  if (known && known !== me.id) location.reload();
  tell((known ??= me.id));
  return me;
}

export const meQuery = queryOptions({ queryKey: ["me"], queryFn: fetchMe });

export const useMe = () => useSuspenseQuery(meQuery).data;

export const wasSignedIn = () => known !== undefined;
