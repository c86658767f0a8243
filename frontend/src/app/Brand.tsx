import { Group, Text } from "@mantine/core";
import mark from "../assets/mark.svg";

export function Brand() {
  return (
    <Group gap={8} wrap="nowrap">
      <img src={mark} alt="" style={{ width: "1.5rem" }} />
      <Text fw={650} c="bright">
        SlideSage
      </Text>
    </Group>
  );
}
