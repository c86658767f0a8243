import { useDebouncedValue } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import type { Schemas } from "../api/client";
import { analysisPreviewQuery } from "../api/queries";
import { useInputs } from "../cohort/useInputs";

const TYPING_PAUSE_MS = 300;

/** An analysis can start only on the preview of the very draft that is on the screen. */
export function usePreview(cohortId: string, draft: Schemas["Draft"], complete: boolean, changing?: string) {
  const { standing } = useInputs(cohortId);
  // As text, since an equal draft is a new object at each render.
  const current = JSON.stringify(draft);
  const [settled] = useDebouncedValue(current, TYPING_PAUSE_MS);
  const preview = useQuery({
    ...analysisPreviewQuery(cohortId, JSON.parse(settled) as Schemas["Draft"], standing, changing),
    enabled: complete && settled === current,
  });
  const canStart =
    complete && settled === current && preview.isSuccess && !preview.isPlaceholderData && !preview.data.problem;
  return { preview, canStart };
}
