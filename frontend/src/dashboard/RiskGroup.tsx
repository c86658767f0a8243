import { ColorSwatch, Group } from "@mantine/core";
import type { Schemas } from "../api/client";

/** The colours of the charts, from favourable to adverse. */
const GROUPS = {
  low: { label: "Low", color: "#2166ac" },
  intermediate: { label: "Intermediate", color: "#8a8f98" },
  high: { label: "High", color: "#b2182b" },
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
