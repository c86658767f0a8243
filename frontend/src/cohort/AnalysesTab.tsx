import { Button, Card, Group, Stack, Text } from "@mantine/core";
import { IconChartBar, IconPlus } from "@tabler/icons-react";
import { useSuspenseQueries } from "@tanstack/react-query";
import { Link } from "react-router";
import { StateBadge } from "../analysis/StateBadge";
import { analysesQuery, outcomeSetsQuery } from "../api/queries";
import { Notice } from "../components/Notice";
import { Hint } from "../components/Section";
import { useMay } from "../sharing/roles";
import { date } from "../wording";
import { useCohort } from "./useCohort";

export function AnalysesTab() {
  const { cohort, links } = useCohort();
  const [{ data: analyses }, { data: outcomeSets }] = useSuspenseQueries({
    queries: [analysesQuery(cohort.id), outcomeSetsQuery(cohort.id)],
  });
  const create = useMay("editor") && (
    <Button component={Link} to={links.newAnalysis} leftSection={<IconPlus size={16} />}>
      New analysis
    </Button>
  );

  if (!analyses.length) {
    const text =
      "An analysis trains a model on one outcome, or applies one that is already trained, and explains what the model relies on.";
    return (
      <Card>
        <Notice icon={IconChartBar} title="No analyses yet" text={text}>
          {create}
        </Notice>
      </Card>
    );
  }
  return (
    <Stack gap="sm">
      <Group justify="space-between">
        <Hint>
          Analyses with the same encoder share their features, so a further one is much quicker than the first.
        </Hint>
        {create}
      </Group>
      {analyses.toReversed().map((analysis) => (
        <Card key={analysis.id} component={Link} to={links.analysis(analysis.id)} py="md">
          <Group justify="space-between" wrap="nowrap">
            <Stack gap={0} miw={0}>
              <Text fw={600}>{analysis.name}</Text>
              <Hint>
                {outcomeSets.find(({ id }) => id === analysis.outcome_set_id)?.name ?? "No outcomes"} ·{" "}
                {date(analysis.created_at)}
              </Hint>
            </Stack>
            <StateBadge analysis={analysis} />
          </Group>
        </Card>
      ))}
    </Stack>
  );
}
