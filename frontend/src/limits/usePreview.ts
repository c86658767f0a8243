import { useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import type { Schemas } from "../api/client";
import { useQueryParams } from "../app/address";
import { useStage } from "../viewer/stage/context";
import { keptBy, limitPreviewQuery } from "./kept";
import { limitInAddress, USUAL_LIMIT } from "./limit";

/** The limit in the address, where it stays on from slide to slide, and what it keeps of the pane's slide. */
export function usePreview(analysis: Schemas["AnalysisOut"]) {
  const [{ limit: written }] = useQueryParams<"limit">();
  const { slide } = useStage();
  const limit = useMemo(() => limitInAddress(written), [written]);
  const query = limitPreviewQuery(analysis, slide.id, limit ?? USUAL_LIMIT);
  const { data: preview, error, isLoading } = useQuery({ ...query, enabled: Boolean(limit) });
  const kept = useMemo(() => limit && preview && keptBy(limit, preview), [limit, preview]);
  return { limit, preview, kept, error, isLoading };
}
