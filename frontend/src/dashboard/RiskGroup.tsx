import { ColorSwatch, Group } from "@mantine/core";
import type { Schemas } from "../api/client";

/** The colours of the charts, from favourable to adverse. */
const GROUPS = {
  low: { label: "Low", color: "var(--favourable)" },
  intermediate: { label: "Intermediate", color: "var(--neutral)" },
  high: { label: "High", color: "var(--adverse)" },
};

export function RiskGroup({ group }: { group: NonNullable<Schemas["PatientResult"]["risk_group"]> }) {
  const { label, color } = GROUPS[group];
  return (
    <Group component="span" display="inline-flex" gap={6} wrap="nowrap" align="baseline">
      <ColorSwatch component="span" color={color} size={10} withShadow={false} />
      {label}
    </Group>
  );
}
