import { Card, Divider, Group, Stack, Text, Title } from "@mantine/core";
import { IconAlertTriangle, IconCircleCheck, IconInfoCircle } from "@tabler/icons-react";
import type { Schemas } from "../api/client";
import { RosterCounts } from "../components/roster";
import { Hint } from "../components/Section";
import { pValue, roundedPercent } from "../wording";

const twoPlaces = (value: number) => value.toFixed(2);

const SIGNS = {
  true: { Icon: IconCircleCheck, color: "sage" },
  false: { Icon: IconAlertTriangle, color: "orange" },
  null: { Icon: IconInfoCircle, color: "gray" },
};

export function Headline({ results }: { results: Schemas["ResultsOut"] }) {
  const { performance, agreement } = results;
  const { Icon, color } = SIGNS[`${results.better_than_chance}`];
  return (
    <Card component="section" aria-label="Performance">
      <Group wrap="nowrap" gap="xl">
        {performance && (
          <>
            <Stack gap={0} flex="none">
              <Hint>{results.metric}</Hint>
              <Text fz={44} fw={650} lh={1.1}>
                {twoPlaces(performance.mean)}
              </Text>
              <Hint>
                95% interval {twoPlaces(performance.ci_low)} to {twoPlaces(performance.ci_high)}
              </Hint>
            </Stack>
            <Divider orientation="vertical" />
          </>
        )}
        <Stack gap={4} flex={1}>
          <Group gap={8} c={color} wrap="nowrap">
            <Icon size={22} style={{ flex: "none" }} />
            <Title order={2}>{results.verdict}</Title>
          </Group>
          {performance && (
            <Hint>
              {results.metric_meaning} One-sided p {pValue(performance.p)}.{" "}
              {performance.folds.length > 1 && `By fold: ${performance.folds.map(twoPlaces).join(", ")}.`}
            </Hint>
          )}
          {agreement && (
            <Text size="sm">
              Accuracy <b>{roundedPercent(agreement.accuracy)}</b>. Balanced accuracy, where each class counts equally,{" "}
              <b>{roundedPercent(agreement.balanced_accuracy)}</b>.
            </Text>
          )}
        </Stack>
        <RosterCounts counts={results.counts} />
      </Group>
    </Card>
  );
}
