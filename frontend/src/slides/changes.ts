import { answer, api } from "../api/client";
import { isChecking, type Slide } from "./statuses";

/** The list with what has changed since it was read. Undefined where that is not enough, as after a removal. */
export async function refreshed(cohort_id: string, known: Slide[]): Promise<Slide[] | undefined> {
  const since = known.reduce((latest, { changed_at }) => (changed_at > latest ? changed_at : latest), "");
  if (!since) return;
  const now = await answer(
    api.GET("/api/v1/cohorts/{cohort_id}/slides/changes", { params: { path: { cohort_id }, query: { since } } }),
  );
  const slides = now.changed.length ? [...new Map([...known, ...now.changed].map((s) => [s.id, s])).values()] : known;
  return slides.length === now.slides && slides.filter(isChecking).length === now.checking ? slides : undefined;
}
