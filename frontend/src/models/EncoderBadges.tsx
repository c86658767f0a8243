import { Badge, Group } from "@mantine/core";
import type { Encoder } from "./encoders";

export function EncoderBadges({ encoder }: { encoder: Encoder }) {
  return (
    <Group gap={6}>
      <Badge color={encoder.reads_text ? "sage" : "gray.7"}>{encoder.reads_text ? "Reads text" : "Images only"}</Badge>
      {encoder.trained_on_histology === false && <Badge color="orange">Not trained on histology</Badge>}
    </Group>
  );
}
