/** The cohort's slides as the address filters and orders them. The browser and the viewer share it. */

import { useSuspenseQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { slidesQuery } from "../api/queries";
import { useQueryParams } from "../app/address";
import { useCohort } from "../cohort/useCohort";
import { matches } from "../components/SearchInput";

export const LIST_PARAMS = ["search", "status", "scale", "flag", "scanner", "sort", "layout"] as const;
export const PAGE_SIZE = 60;

const byName = new Intl.Collator("en", { numeric: true }).compare;

export function useSlideList() {
  const { cohort, links } = useCohort();
  const { data: all } = useSuspenseQuery(slidesQuery(cohort.id));
  const [params] = useQueryParams<(typeof LIST_PARAMS)[number]>();
  const { search = "", status } = params;
  const slides = useMemo(
    () =>
      all
        .filter((slide) => (!status || slide.status === status) && matches(slide.name, search))
        .sort((a, b) => byName(a.name, b.name)),
    [all, search, status],
  );
  const kept = Object.fromEntries(LIST_PARAMS.flatMap((name) => (params[name] ? [[name, params[name]]] : [])));
  const withKept = (path: string, more = {}) => {
    const query = String(new URLSearchParams({ ...kept, ...more }));
    return query ? `${path}?${query}` : path;
  };

  return {
    all,
    slides,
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
