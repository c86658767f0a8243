import { notifications } from "@mantine/notifications";
import { MutationCache, QueryCache, QueryClient } from "@tanstack/react-query";
import { ApiError, isUnreachable } from "./client";

declare module "@tanstack/react-query" {
  interface Register {
    queryMeta: { preview?: boolean };
    mutationMeta: { showsOwnError?: boolean };
  }
}

export const queryClient: QueryClient = new QueryClient({
  defaultOptions: {
    queries: {
      // A server that restarts is waited for, however long it takes. One that refuses is not asked twice.
      retry: (_, error) => error instanceof ApiError && isUnreachable(error.status),
      retryDelay: 2000,
      // The server is often this very machine, which needs no network.
      networkMode: "always",
    },
    mutations: { networkMode: "always" },
  },
  queryCache: new QueryCache({
    // A refusal may mean that one's role has changed, or ended. The cohort's own answer tells.
    onError(error, { queryKey, state }) {
      if (!(error instanceof ApiError && [403, 404].includes(error.status))) return;
      if (queryKey[0] !== "cohort") void queryClient.invalidateQueries({ queryKey: ["cohort"] });
      else if (state.data) void queryClient.resetQueries({ queryKey });
    },
  }),
  mutationCache: new MutationCache({
    onError(error, _variables, _result, mutation) {
      if (!mutation.meta?.showsOwnError) notifications.show({ color: "red", message: error.message, autoClose: false });
    },
    // One change has many effects (a typed scale dates an analysis), so all that is on the screen is read again.
    // A change counts as done only then, so that nothing stale is shown after it.
    async onSettled(_data, error) {
      const refreshed = queryClient.invalidateQueries({ predicate: (query) => !query.meta?.preview });
      if (!error) await refreshed;
    },
  }),
});
