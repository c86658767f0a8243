import { useDebouncedValue } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import type { Schemas } from "../api/client";
import { analysisPreviewQuery } from "../api/queries";
import { tally, type Slide } from "../slides/statuses";

const TYPING_PAUSE_MS = 300;

/** An analysis can start only on the preview of the very draft that is on the screen. */
export function usePreview(cohortId: string, draft: Schemas["Draft"], slides: Slide[]) {
  // As text, since an equal draft is a new object at each render.
  const current = JSON.stringify(draft);
  const [settled] = useDebouncedValue(current, TYPING_PAUSE_MS);
  const preview = useQuery(analysisPreviewQuery(cohortId, JSON.parse(settled) as Schemas["Draft"], tally(slides)));
  const canStart = settled === current && preview.isSuccess && !preview.isPlaceholderData && !preview.data.problem;
  return { preview, canStart };
}
