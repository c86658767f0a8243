import { Button, Group, NumberInput } from "@mantine/core";
import { useState } from "react";
import { answer, api } from "../api/client";
import { inSlide } from "../api/queries";
import { ActionDialog } from "../components/dialogs";
import { Hint } from "../components/Section";
import { count, magnification } from "../wording";
import { magnificationAt, mppAt } from "./scale";
import type { Slide } from "./statuses";

const USUAL_MAGNIFICATIONS = [20, 40];

/** Null goes back to what the file states. */
export const setScale = (slide: Slide, mpp: number | null) =>
  answer(api.PUT("/api/v1/slides/{slide_id}/scale", { ...inSlide(slide.id), body: { mpp } }));

export function ScaleDialog({ slides, onClose }: { slides: Slide[]; onClose: () => void }) {
  const only = slides.length === 1 ? slides[0] : undefined;
  const [typed, setTyped] = useState<number | string>(only?.mpp ?? "");
  const mpp = Number(typed);

  async function save() {
    for (const slide of slides) await setScale(slide, mpp);
  }

  return (
    <ActionDialog
      title={`Scale of ${only ? only.name : count(slides.length, "slide")}`}
      verb="Save"
      ready={mpp > 0}
      action={save}
      onClose={onClose}
    >
      <Hint>
        The scanner's software shows the size of a pixel. It is never guessed, since a wrong one would show the model
        tissue at the wrong magnification.
      </Hint>
      <NumberInput
        label="Microns per pixel"
        allowNegative={false}
        hideControls
        rightSection={mpp > 0 && <Hint>{magnification(magnificationAt(mpp))}</Hint>}
        rightSectionWidth={64}
        value={typed}
        onChange={setTyped}
        data-autofocus
      />
      <Group gap="xs">
        {USUAL_MAGNIFICATIONS.map((times) => (
          <Button key={times} variant="light" size="xs" onClick={() => setTyped(mppAt(times))}>
            {magnification(times)} is about {mppAt(times)}
          </Button>
        ))}
      </Group>
    </ActionDialog>
  );
}
