import { Button, Group, NumberInput, Select, TextInput } from "@mantine/core";
import { useSetState } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { AdvancedPanel } from "../components/AdvancedPanel";
import { Form } from "../components/Form";
import { Hint } from "../components/Section";
import { changeSet, type FeatureSet } from "./sets";

const UNITS = [
  { value: "px", label: "Pixels at full resolution" },
  { value: "um", label: "Micrometres" },
];

export function LayoutFields({ featureSet }: { featureSet: FeatureSet }) {
  const [layout, change] = useSetState(featureSet.layout);
  const saving = useMutation({ mutationFn: () => changeSet(featureSet, { layout }) });
  const field = { placeholder: "As the files say", flex: 1 };
  return (
    <AdvancedPanel>
      <Hint>For files that do not say how they are laid out. A unit or a patch side that a file records wins.</Hint>
      <Form onSubmit={() => saving.mutate()}>
        <Group align="flex-end">
          {(["features", "coords"] as const).map((dataset) => (
            <TextInput
              key={dataset}
              {...field}
              label={dataset === "features" ? "Dataset of the features" : "Dataset of the coordinates"}
              value={layout[dataset] ?? ""}
              onChange={(event) => change({ [dataset]: event.currentTarget.value || null })}
            />
          ))}
          <Select
            {...field}
            label="Unit of the coordinates"
            clearable
            data={UNITS}
            value={layout.unit}
            onChange={(unit) => change({ unit: unit as typeof layout.unit })}
          />
          <NumberInput
            {...field}
            label="Patch side, in that unit"
            allowNegative={false}
            hideControls
            defaultValue={layout.side ?? ""}
            onChange={(typed) => change({ side: Number(typed) || null })}
          />
          <Button
            type="submit"
            variant="default"
            disabled={JSON.stringify(layout) === JSON.stringify(featureSet.layout)}
            loading={saving.isPending}
          >
            Save and read again
          </Button>
        </Group>
      </Form>
    </AdvancedPanel>
  );
}
