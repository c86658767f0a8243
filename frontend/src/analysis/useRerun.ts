import { useMutation } from "@tanstack/react-query";
import type { Schemas } from "../api/client";
import { changeAnalysis, startAnalysis } from "./actions";

/** Changes some settings and starts again, without the form. */
export const useRerun = (analysis: Schemas["AnalysisOut"]) =>
  useMutation({
    async mutationFn(changes: Partial<Schemas["AnalysisSettings"]>) {
      await changeAnalysis(analysis, { settings: { ...analysis.settings, ...changes } });
      await startAnalysis(analysis.id);
    },
  });
