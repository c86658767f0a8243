import { Button, Group, Radio, Stack, TextInput } from "@mantine/core";
import { useState } from "react";
import { answer, api, type Schemas } from "../api/client";
import { inCohort } from "../api/queries";
import { useCohort } from "../cohort/useCohort";
import { Callout } from "../components/Callout";
import { ActionDialog } from "../components/dialogs";
import { Hint } from "../components/Section";
import { magnification } from "../wording";
import { idsOf, named, onlyOf, type SlidesDialogProps } from "./chosen";
import { describeScale, magnificationAt, mppAt } from "./scale";
import type { Slide } from "./statuses";

type Stated = Extract<Schemas["ScalesIn"]["mpp"], string>;
type Source = Stated | "typed" | "file";

const [LEAST_MPP, MOST_MPP] = [0.05, 4];
const USUAL_MAGNIFICATIONS = [20, 40];
const STATED: Record<Stated, string> = {
  pixel_size: "The pixel size in the file",
  pixel_height: "The pixel height in the file",
  tags: "The resolution tags in the file",
  objective: "The objective in the file",
};

/** The values that every one of the files states, where some slide is held or was given another. */
function choicesFor(slides: Slide[]) {
  if (!slides.some((slide) => slide.status === "needs_scale" || slide.scale_typed)) return [];
  return (Object.keys(STATED) as Stated[]).flatMap((source) => {
    const values = slides.flatMap(({ stated_mpp }) => stated_mpp[source] ?? []);
    if (values.length < slides.length) return [];
    const range = new Set([Math.min(...values), Math.max(...values)].map(describeScale));
    return [{ source, description: [...range].join(" to ") }];
  });
}

export function ScaleDialog({ slides, onClose }: SlidesDialogProps) {
  const { cohort } = useCohort();
  const only = onlyOf(slides);
  // Saving sends the slides to be checked, and they state nothing meanwhile.
  const [choices] = useState(() => choicesFor(slides));
  const [source, setSource] = useState<Source | null>(choices.length ? null : "typed");
  const [typed, setTyped] = useState(String(only?.mpp ?? ""));
  // Not a NumberInput, which makes 2 of a pasted “0,2”.
  const typedMpp = Number(typed.replace(",", "."));
  const isPlausible = typedMpp >= LEAST_MPP && typedMpp <= MOST_MPP;
  const canForget = slides.some((slide) => slide.scale_typed);
  const mpp = source === "typed" ? typedMpp : source === "file" ? null : source;

  function type(value: string) {
    setTyped(value);
    setSource("typed");
  }

  const save = () =>
    answer(
      api.PUT("/api/v1/cohorts/{cohort_id}/slides/scale", { ...inCohort(cohort.id), body: { ...idsOf(slides), mpp } }),
    );

  return (
    <ActionDialog
      title={`Scale of ${named(slides)}`}
      verb="Save"
      ready={source === "typed" ? isPlausible : source !== null}
      action={save}
      onClose={onClose}
    >
      <Callout kind="warning">{only?.status === "needs_scale" && only.problem}</Callout>
      <Hint>
        {only?.mpp && `Now ${describeScale(only.mpp)}. ${only.scale_source}. `}
        The scale is never guessed, since a wrong one would show the model tissue at the wrong magnification.
        {slides.some((slide) => slide.mpp) && " After a change, analyses are out of date and embed the slide again."}
      </Hint>
      {(choices.length > 0 || canForget) && (
        <Radio.Group label="Which is right?" value={source} onChange={(value) => setSource(value as Source)}>
          <Stack gap="xs" mt="xs">
            {choices.map(({ source, description }) => (
              <Radio key={source} value={source} label={STATED[source]} description={description} />
            ))}
            {canForget && <Radio value="file" label="Forget what was entered" />}
            <Radio value="typed" label="Another value" />
          </Stack>
        </Radio.Group>
      )}
      <TextInput
        label="Microns per pixel"
        description={`From ${LEAST_MPP} to ${MOST_MPP}. The scanner's software shows it.`}
        inputMode="decimal"
        error={typedMpp !== 0 && !isPlausible}
        rightSection={isPlausible && <Hint>{magnification(magnificationAt(typedMpp))}</Hint>}
        rightSectionWidth={64}
        value={typed}
        onChange={(event) => type(event.currentTarget.value)}
        data-autofocus={!choices.length || undefined}
      />
      <Group gap="xs">
        {USUAL_MAGNIFICATIONS.map((times) => (
          <Button key={times} variant="light" size="xs" onClick={() => type(String(mppAt(times)))}>
            {magnification(times)} is about {mppAt(times)}
          </Button>
        ))}
      </Group>
    </ActionDialog>
  );
}
