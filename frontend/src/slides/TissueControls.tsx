import { Group, SegmentedControl, Switch, Text } from "@mantine/core";
import type { Schemas } from "../api/client";

export type TissueSettings = Schemas["CohortOut"]["tissue"];

const SENSITIVITIES = ["Lowest", "Low", "Usual", "High", "Highest"].map((label, i) => ({ label, value: `${i - 2}` }));

export const areAlike = (a: TissueSettings, b: TissueSettings) =>
  a.sensitivity === b.sensitivity && a.keep_ink === b.keep_ink;

export const describeSettings = ({ sensitivity, keep_ink }: TissueSettings) =>
  `${SENSITIVITIES.find(({ value }) => value === `${sensitivity}`)?.label} sensitivity${keep_ink ? ", pen kept" : ""}`;

export const SENSITIVITY_HINT =
  "Raise the sensitivity if pale tissue or fat is shaded, and lower it if glass is outlined. Keep pen if a stain was taken for it. After a change, analyses are out of date.";

interface Props {
  value: TissueSettings;
  onChange: (settings: TissueSettings) => void;
}

export function TissueControls({ value, onChange }: Props) {
  return (
    <Group>
      <Text size="sm" fw={500} aria-hidden>
        Sensitivity
      </Text>
      <SegmentedControl
        aria-label="Sensitivity"
        data={SENSITIVITIES}
        value={`${value.sensitivity}`}
        onChange={(level) => onChange({ ...value, sensitivity: Number(level) as TissueSettings["sensitivity"] })}
      />
      <Switch
        label="Leave out pen"
        checked={!value.keep_ink}
        onChange={(event) => onChange({ ...value, keep_ink: !event.currentTarget.checked })}
      />
    </Group>
  );
}
