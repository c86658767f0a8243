import { Checkbox, NumberInput, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { answer, api } from "../../api/client";
import { inCohort } from "../../api/queries";
import { AdvancedPanel } from "../../components/AdvancedPanel";
import { ActionDialog } from "../../components/dialogs";
import { Hint } from "../../components/Section";
import { useMorphometry } from "../links";
import { segmentersQuery } from "../queries";

/** So that a retrained segmenter can be told from the one before it. */
function unused(name: string, taken: string[], number = 1): string {
  const numbered = number > 1 ? `${name.slice(0, 240)} ${number}` : name;
  return taken.includes(numbered) ? unused(name, taken, number + 1) : numbered;
}

export function TrainDialog({ onClose, onStarted }: { onClose: () => void; onStarted?: () => unknown }) {
  const { cohort } = useMorphometry();
  const taken = useQuery(segmentersQuery).data?.map(({ name }) => name) ?? [];
  const [typed, setName] = useState<string>();
  const name = typed ?? unused(cohort.name, taken);
  const [quick, setQuick] = useInputState(false);
  const [mpp, setMpp] = useState<string | number>("");
  const body = { name, quick, mpp: Number(mpp) || undefined };
  return (
    <ActionDialog
      title="Train a segmenter"
      verb="Train"
      ready={name.trim() !== ""}
      action={() =>
        answer(api.POST("/api/v1/cohorts/{cohort_id}/segmenters", { ...inCohort(cohort.id), body })).then(onStarted)
      }
      onClose={onClose}
    >
      <Hint>It learns afresh from this cohort's complete regions and corrections. Earlier segmenters are kept.</Hint>
      <TextInput
        label="Name"
        maxLength={255}
        value={name}
        onChange={({ target }) => setName(target.value)}
        data-autofocus
      />
      <Checkbox
        label="Train it briefly"
        description="Minutes without a GPU, to see whether the outlines are enough."
        checked={quick}
        onChange={setQuick}
      />
      <AdvancedPanel>
        <NumberInput
          label="Microns per pixel"
          description="The usual 2 suits tubules and anything larger. Smaller structures need less."
          placeholder="2"
          min={0.25}
          max={8}
          value={mpp}
          onChange={setMpp}
        />
      </AdvancedPanel>
    </ActionDialog>
  );
}
