/** Reading the log of a cohort or, without one, of the server. */

import { keepPreviousData, queryOptions } from "@tanstack/react-query";
import { answer, api, type Schemas } from "../api/client";
import { useQueryParams } from "../app/address";

export type Entry = Schemas["EntryOut"];

export const PAGE_SIZE = 50;

export const ACTIONS: Record<Entry["action"], { label: string; color: string }> = {
  viewed: { label: "Viewed", color: "gray" },
  changed: { label: "Changed", color: "sage" },
  exported: { label: "Exported", color: "grape" },
  deleted: { label: "Deleted", color: "orange" },
  signed_in: { label: "Signed in or out", color: "gray" },
  refused: { label: "Refused", color: "red" },
};

/** The midnight at which a day begins, or one so many days later, where the reader is. A half-typed year gives none. */
function midnight(day = "", later = 0): string | undefined {
  const time = new Date(`${day}T00:00`);
  time.setDate(time.getDate() + later);
  return /^2\d{3}-/.test(day) && time.getTime() ? time.toISOString() : undefined;
}

/** The filters in the address. From the second page on it also has `before`, so that new entries shift no page. */
export function useFilters() {
  const [params, change] = useQueryParams<"person" | "action" | "from" | "to" | "page" | "before">();
  const action = Object.keys(ACTIONS).find((one) => one === params.action) as Entry["action"] | undefined;
  const filter = { user_id: params.person, action, since: midnight(params.from), before: midnight(params.to, 1) };
  const page = Math.max(1, Math.floor(Number(params.page)) || 1);
  const refine: typeof change = (changes, atOnce) => change({ ...changes, page: null, before: null }, atOnce);

  function turnTo(next: number, newest: Entry) {
    const justAfter = new Date(Date.parse(newest.created_at) + 1).toISOString();
    if (next === 1) refine({});
    else change({ page: String(next), before: page === 1 ? justAfter : params.before });
  }

  const query = { ...filter, before: params.before ?? filter.before, limit: PAGE_SIZE, offset: (page - 1) * PAGE_SIZE };
  return { params, filter, page, query, refine, turnTo };
}

export const logQuery = (cohort_id: string | undefined, query: ReturnType<typeof useFilters>["query"]) =>
  queryOptions({
    queryKey: ["audit-log", cohort_id, query],
    async queryFn() {
      const request = cohort_id
        ? api.GET("/api/v1/cohorts/{cohort_id}/audit-log", { params: { path: { cohort_id }, query } })
        : api.GET("/api/v1/audit-log", { params: { query } });
      return { entries: await answer(request), total: Number((await request).response.headers.get("X-Total-Count")) };
    },
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
