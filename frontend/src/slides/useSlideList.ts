/** The cohort's slides as the address filters and orders them. The browser and the viewer share it. */

import { useQuery, useSuspenseQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { slideFlagsQuery, slidesQuery } from "../api/queries";
import { useQueryParams } from "../app/address";
import { useCohort } from "../cohort/useCohort";
import { flagsOf } from "./flags";
import { FACET_NAMES, filtered, sorted } from "./listing";
import { isChecking } from "./statuses";

export const LIST_PARAMS = ["search", ...FACET_NAMES, "sort", "layout"] as const;
export const PAGE_SIZE = 60;

export type SlideList = ReturnType<typeof useSlideList>;

export function useSlideList() {
  const { cohort, links } = useCohort();
  const { data: all } = useSuspenseQuery(slidesQuery(cohort.id));
  const noticed = useQuery(slideFlagsQuery(cohort.id, !all.some(isChecking)));
  const [params] = useQueryParams<(typeof LIST_PARAMS)[number]>();
  const { search, status, scale, flag, scanner, sort } = params;
  const flags = useMemo(() => flagsOf(all, noticed.data ?? []), [all, noticed.data]);
  const ordered = useMemo(() => sorted(all, sort), [all, sort]);
  const slides = useMemo(
    () => filtered(ordered, flags, { search, status, scale, flag, scanner }),
    [ordered, flags, search, status, scale, flag, scanner],
  );
  const kept = Object.fromEntries(LIST_PARAMS.flatMap((name) => (params[name] ? [[name, params[name]]] : [])));
  const withKept = (path: string, more = {}) => {
    const query = String(new URLSearchParams({ ...kept, ...more }));
    return query ? `${path}?${query}` : path;
  };

  return {
    all,
    slides,
    flags,
    /** The filter is by a flag, and the flags have yet to arrive. */
    isPending: Boolean(flag) && noticed.isPending,
    /** The list's part of the address. */
    kept,
    viewerLink: (slideId: string) => withKept(links.viewer(slideId)),
    /** The list as it was, on the page that holds this slide. */
    listLink(slideId: string) {
      const page = Math.floor(slides.findIndex(({ id }) => id === slideId) / PAGE_SIZE) + 1;
      return withKept(links.slides, page > 1 ? { page } : {});
    },
  };
}
