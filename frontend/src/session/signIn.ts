import { answer, api } from "../api/client";

/** Takes the link that the server printed, or its token alone. */
export function signIn(linkOrToken: string) {
  const token = linkOrToken.trim().replace(/^.*#token=/, "");
  return answer(api.POST("/api/v1/session", { body: { token } }));
}

/** The token leaves the address first, so that it reaches neither the history nor a copied link. */
export async function signInFromAddress() {
  const { hash, pathname, search } = location;
  if (!hash.startsWith("#token=")) return;
  history.replaceState(null, "", pathname + search);
  // A link that is used up does no harm while the cookie is good. The first request will tell.
  await signIn(hash).catch(() => undefined);
}
