import { Group, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";

/** Labels on the left, and their values on the right. */
export function Facts({ facts }: { facts: Record<string, ReactNode> }) {
  return (
    <Stack component="dl" gap={6} m={0}>
      {Object.entries(facts).map(([label, value]) => (
        <Group key={label} justify="space-between" align="flex-start" wrap="nowrap">
          <Text component="dt" size="sm" c="dimmed" flex="none">
            {label}
          </Text>
          <Text component="dd" size="sm" ta="right" miw={0}>
            {value}
          </Text>
        </Group>
      ))}
    </Stack>
  );
}
