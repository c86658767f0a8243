import { Button, Divider, Group } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { useEffect } from "react";
import { useNavigate } from "react-router";
import { answer, api } from "../api/client";
import { inCohort } from "../api/queries";
import { Callout } from "../components/Callout";
import { Hint } from "../components/Section";
import { useMorphometry } from "../morphometry/links";
import { TrainDialog } from "../morphometry/outlines/TrainDialog";
import { measurementQuery } from "../morphometry/queries";
import { For } from "../sharing/For";
import { useOutlines } from "./useOutlines";
import { useRegions } from "./useRegions";

/** What follows from outlining and correcting: measuring again, and training the segmenter again. */
export function Measuring() {
  const [{ cohort, links }, navigate, queries] = [useMorphometry(), useNavigate(), useQueryClient()];
  const { data: measurement } = useQuery(measurementQuery(cohort.id));
  const { isSaving, regions } = useRegions();
  const { overlay } = useOutlines();
  const [training, { open, close }] = useDisclosure();
  const starting = useMutation({
    mutationFn: () => answer(api.POST("/api/v1/cohorts/{cohort_id}/measurement/start", inCohort(cohort.id))),
    meta: { showsOwnError: true },
  });
  const resultKey = measurement?.result_key;
  useEffect(
    () => void (resultKey && queries.invalidateQueries({ queryKey: ["outline-overlay"] })),
    [queries, resultKey],
  );
  const applies = overlay?.key || regions.some(({ role }) => role === "outline" || role === "complete");
  if (!measurement || !applies) return null;

  const { state, out_of_date, error, settings } = measurement;
  const button = { size: "compact-sm", variant: "default", disabled: isSaving };
  return (
    <>
      <For role="editor">
        <Divider />
      </For>
      <Callout kind="warning">{out_of_date && "The cohort's measurements are out of date."}</Callout>
      <Callout kind="problem">{starting.error?.message ?? error}</Callout>
      {state === "running" && <Hint>The cohort is being measured.</Hint>}
      <For role="editor">
        <Group gap={6}>
          {(state !== "done" || out_of_date) && (
            <Button {...button} loading={state === "running" || starting.isPending} onClick={() => starting.mutate()}>
              {resultKey ? "Measure again" : "Measure the cohort"}
            </Button>
          )}
          <Button {...button} onClick={open}>
            {settings.segmenter ? "Retrain the segmenter" : "Train a segmenter"}
          </Button>
        </Group>
      </For>
      {training && <TrainDialog onClose={close} onStarted={() => navigate(links.view("segmenters"))} />}
    </>
  );
}
