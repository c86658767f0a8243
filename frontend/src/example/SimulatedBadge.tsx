import { Badge } from "@mantine/core";
import { IconFlask } from "@tabler/icons-react";

export function SimulatedBadge() {
  return (
    <Badge color="grape" leftSection={<IconFlask size={13} />} title="The patients and their outcomes are made up.">
      Simulated
    </Badge>
  );
}
