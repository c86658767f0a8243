import { Card, Divider, Group, Stack, Text, Title } from "@mantine/core";
import { IconAlertTriangle, IconCircleCheck } from "@tabler/icons-react";
import type { Schemas } from "../api/client";
import { RosterCounts } from "../components/roster";
import { Hint } from "../components/Section";
import { pValue } from "../wording";

const twoPlaces = (value: number) => value.toFixed(2);

export function Headline({ results }: { results: Schemas["ResultsOut"] }) {
  const { mean, ci_low, ci_high, p, folds } = results.c_index;
  const [Icon, color] = results.better_than_chance ? [IconCircleCheck, "sage.7"] : [IconAlertTriangle, "orange.9"];
  return (
    <Card component="section" aria-label="Performance">
      <Group wrap="nowrap" gap="xl">
        <Stack gap={0} flex="none">
          <Hint>C-index</Hint>
          <Text fz={44} fw={650} lh={1.1}>
            {twoPlaces(mean)}
          </Text>
          <Hint>
            95% interval {twoPlaces(ci_low)} to {twoPlaces(ci_high)}
          </Hint>
        </Stack>
        <Divider orientation="vertical" />
        <Stack gap={4} flex={1}>
          <Group gap={8} c={color} wrap="nowrap">
            <Icon size={22} />
            <Title order={2}>{results.verdict}</Title>
          </Group>
          <Hint>
            The C-index is how often the model puts two patients whom it never saw in the right order. Chance is 0.5,
            and perfect is 1. One-sided p {pValue(p)}. By fold: {folds.map(twoPlaces).join(", ")}.
          </Hint>
        </Stack>
        <RosterCounts counts={results.counts} />
      </Group>
    </Card>
  );
}
