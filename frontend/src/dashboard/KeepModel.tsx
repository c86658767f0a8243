import { Button } from "@mantine/core";
import { notifications } from "@mantine/notifications";
import { useMutation, useQuery } from "@tanstack/react-query";
import { answer, api, type Schemas } from "../api/client";
import { inAnalysis } from "../api/queries";
import { resultsQuery } from "../api/results";

export function KeepModel({ analysis }: { analysis: Schemas["AnalysisOut"] }) {
  const { data: results } = useQuery(resultsQuery(analysis));
  const keeping = useMutation({
    mutationFn: () => answer(api.POST("/api/v1/analyses/{analysis_id}/model", inAnalysis(analysis.id))),
    onSuccess: ({ name }) =>
      notifications.show({
        title: `Kept as “${name}”`,
        message: "It is under Models. To use it in any cohort, choose “Apply a trained model” in a new analysis.",
        autoClose: 10_000,
      }),
  });
  if (!results?.cross_validated) return null;
  return (
    <Button variant="default" disabled={keeping.isSuccess} loading={keeping.isPending} onClick={() => keeping.mutate()}>
      {keeping.isSuccess ? "Model kept" : "Keep this model"}
    </Button>
  );
}
