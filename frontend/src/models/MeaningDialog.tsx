import { Radio, Stack, TextInput } from "@mantine/core";
import { useState } from "react";
import { ActionDialog } from "../components/dialogs";
import { Hint } from "../components/Section";
import { count } from "../wording";
import { changeModel, OUTPUTS, type Model, type Outputs } from "./trained";

export function MeaningDialog({ model, onClose }: { model: Model; onClose: () => void }) {
  const outputCount = model.output_count ?? 1;
  const [outputs, setOutputs] = useState(model.meaning?.outputs);
  const [names, setNames] = useState(
    Array.from({ length: Math.max(2, outputCount) }, (_, i) => model.meaning?.classes[i] ?? ""),
  );
  const classes = outputs === "classes" ? names.map((name) => name.trim()) : [];
  const possible = Object.entries(OUTPUTS).filter(
    ([kind]) => outputCount === 1 || !["risk", "survival"].includes(kind),
  );
  const labelOf = (position: number) =>
    outputCount > 1 ? `Class of output ${position + 1}` : `Class of a ${position ? "high" : "low"} output`;
  return (
    <ActionDialog
      title="What do the outputs mean?"
      verb="Save"
      ready={outputs !== undefined && classes.every(Boolean)}
      action={() => changeModel(model, { meaning: outputs && { outputs, classes } })}
      onClose={onClose}
    >
      <Hint>
        “{model.name}” has {count(outputCount, "output")}. Ask whoever trained it if you are unsure: a wrong answer can
        turn every result round.
      </Hint>
      <Radio.Group aria-label="Outputs" value={outputs ?? null} onChange={(kind) => setOutputs(kind as Outputs)}>
        <Stack gap="sm">
          {possible.map(([kind, wording]) => (
            <Radio key={kind} value={kind} {...wording} />
          ))}
        </Stack>
      </Radio.Group>
      {outputs === "classes" &&
        names.map((name, position) => (
          <TextInput
            key={position}
            label={labelOf(position)}
            value={name}
            onChange={(event) => setNames(names.with(position, event.currentTarget.value))}
          />
        ))}
    </ActionDialog>
  );
}
