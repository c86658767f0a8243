import { useSuspenseQuery } from "@tanstack/react-query";
import { cohortQuery } from "../api/queries";
import { usePathParam } from "../app/address";
import { cohortLinks } from "../app/links";

/** The cohort in the address, and the links to its screens. */
export function useCohort() {
  // The screen's header keeps it fresh. Hundreds of cards need not each ask again.
  const { data: cohort } = useSuspenseQuery({ ...cohortQuery(usePathParam("cohortId")), refetchOnMount: false });
  return { cohort, links: cohortLinks(cohort.id) };
}
