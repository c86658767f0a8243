import { cohortsQuery } from "../api/queries";
import { queryClient } from "../api/queryClient";
import { studiesQuery } from "../api/results";
import { forgetFailures } from "../components/Boundary";

const LONGEST_BLANK_MS = 500;

/**
 * Side by side, and outside Suspense, which would wait 300 ms after each. It is not the route's loader, since a screen
 * whose subject was deleted must be able to leave for home at once.
 */
export async function prefetchHome() {
  const fetched = Promise.all([
    queryClient.prefetchQuery({ ...cohortsQuery, retry: false }),
    queryClient.prefetchQuery({ ...studiesQuery, retry: false }),
  ]);
  await Promise.race([fetched, new Promise((resolve) => setTimeout(resolve, LONGEST_BLANK_MS))]);
  forgetFailures();
}
