import { Button, Card, Group, Stack } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { answer, api } from "../api/client";
import { inCohort } from "../api/queries";
import { useCohort } from "../cohort/useCohort";
import { Hint } from "../components/Section";
import { useMay } from "../sharing/roles";
import { count } from "../wording";
import { Segmenter } from "./Segmenter";
import type { Slide } from "./statuses";
import { areAlike, SENSITIVITY_HINT, TissueControls } from "./TissueControls";

/** The head of the contact sheet. */
export function CohortTissue({ slides }: { slides: Slide[] }) {
  const { cohort } = useCohort();
  const mayEdit = useMay("editor");
  const [draft, setDraft] = useState(cohort.tissue);
  const saving = useMutation({
    mutationFn: () => answer(api.PUT("/api/v1/cohorts/{cohort_id}/tissue", { ...inCohort(cohort.id), body: draft })),
  });
  const byColour = cohort.segmenter === "colour";
  return (
    <Card component="section" aria-label="How tissue is found" padding="sm">
      <Stack gap="xs">
        <Group justify="space-between">
          {byColour && mayEdit && (
            <Group>
              <TissueControls value={draft} onChange={setDraft} />
              <Button
                size="xs"
                disabled={areAlike(draft, cohort.tissue)}
                loading={saving.isPending}
                onClick={() => saving.mutate()}
              >
                Apply to {count(slides.filter((slide) => !slide.own_tissue).length, "slide")}
              </Button>
            </Group>
          )}
          <Segmenter />
        </Group>
        <Hint>
          What is outlined is embedded. What is shaded is left out
          {byColour ? ", and so is pen, in yellow stripes." : "."}
          {byColour && mayEdit && ` ${SENSITIVITY_HINT} Click a slide to adjust it alone.`}
        </Hint>
      </Stack>
    </Card>
  );
}
