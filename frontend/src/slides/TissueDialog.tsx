import { Button, Group, Modal, Stack, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { answer, api } from "../api/client";
import { inCohort } from "../api/queries";
import { useCohort } from "../cohort/useCohort";
import { Callout } from "../components/Callout";
import { Hint } from "../components/Section";
import { idsOf, named, onlyOf, type SlidesDialogProps } from "./chosen";
import { describeTissue, Picture } from "./SlideParts";
import { SENSITIVITY_HINT, TissueControls, type TissueSettings } from "./TissueControls";

/** One slide follows the controls at once, so that its mask can be watched. Many wait for Apply. */
export function TissueDialog({ slides, onClose }: SlidesDialogProps) {
  const { cohort } = useCohort();
  const only = onlyOf(slides);
  const [draft, setDraft] = useState(slides[0]?.own_tissue ?? cohort.tissue);
  const saving = useMutation({
    mutationFn: (settings: TissueSettings | null) =>
      answer(
        api.PUT("/api/v1/cohorts/{cohort_id}/slides/tissue", {
          ...inCohort(cohort.id),
          body: { ...idsOf(slides), settings },
        }),
      ),
    scope: { id: "tissue" },
  });

  function save(settings: TissueSettings | null) {
    setDraft(settings ?? cohort.tissue);
    saving.mutate(settings, { onSuccess: only ? undefined : onClose });
  }

  return (
    <Modal opened title={`Tissue of ${named(slides)}`} size="xl" onClose={onClose}>
      <Stack>
        {only && (
          <Stack gap={4}>
            <Picture slide={only} mask height="min(30rem, 50vh)" alt="The slide, with its tissue outlined" />
            <Text size="sm" role="status">
              {only.problem ?? describeTissue(only)}
            </Text>
          </Stack>
        )}
        {cohort.segmenter === "colour" ? (
          <>
            <TissueControls value={draft} onChange={only ? save : setDraft} />
            <Hint>{SENSITIVITY_HINT}</Hint>
          </>
        ) : (
          <Callout kind="note">This cohort's tissue is found by HEST's network, which has no settings.</Callout>
        )}
        <Group justify="flex-end" gap="xs">
          {slides.some((slide) => slide.own_tissue) && (
            <Button variant="default" onClick={() => save(null)}>
              Use the cohort's settings
            </Button>
          )}
          {only || cohort.segmenter !== "colour" ? (
            <Button onClick={onClose}>Done</Button>
          ) : (
            <Button loading={saving.isPending} onClick={() => save(draft)}>
              Apply
            </Button>
          )}
        </Group>
      </Stack>
    </Modal>
  );
}
