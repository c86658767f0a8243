import { Card, Grid, SegmentedControl, Stack, Text } from "@mantine/core";
import { IconFilterOff } from "@tabler/icons-react";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import type { Schemas } from "../../api/client";
import { Loading } from "../../components/Boundary";
import { Callout } from "../../components/Callout";
import { Notice } from "../../components/Notice";
import { count, number } from "../../wording";
import { ChartSection } from "../parts";
import { explanationQuery, type Fusion } from "../queries";
import { CutoffControls } from "./CutoffControls";
import { DimensionDialog } from "./DimensionDialog";
import { usePlace } from "./place";
import { Ranking } from "./Ranking";

const GROUPINGS = [
  { value: "type", label: "By feature type" },
  { value: "structure", label: "By structure" },
];

export interface ResultsProps {
  fusion: Fusion;
  results: Schemas["FusionResultsOut"];
}

export function Explanation({ fusion, results }: ResultsProps) {
  const { params, change, dimension, cutoffs, ...place } = usePlace(fusion);
  const embedding = place.embedding < results.embeddings.length ? place.embedding : 0;
  const { data: found, error } = useQuery({
    ...explanationQuery(fusion, embedding, cutoffs),
    placeholderData: keepPreviousData,
  });
  const open = (picked: number) => change({ dimension: String(picked), feature: null });
  const by = params.by === "structure" ? "structure" : "type";
  const heatmap = found?.heatmaps[by === "structure" ? 1 : 0];
  return (
    <Stack>
      <Card>
        <Stack>
          <CutoffControls fusion={fusion} results={results} embedding={embedding} />
          {found && <Passing found={found} features={results.features} />}
        </Stack>
      </Card>
      <Callout kind="problem">{error?.message}</Callout>
      {!found && !error && <Loading height={400} />}
      {heatmap && (
        <ChartSection
          chart={heatmap}
          onPick={open}
          actions={
            <SegmentedControl aria-label="Grouping" data={GROUPINGS} value={by} onChange={(by) => change({ by })} />
          }
        />
      )}
      {found && !heatmap && (
        <Card>
          <Notice icon={IconFilterOff} title="No pair passes" text="Lower the least |r|, or raise the largest p." />
        </Card>
      )}
      {found && (
        <Grid>
          <Grid.Col span={found.relevance ? 7 : 12}>
            <Ranking fusion={fusion} dimensions={found.dimensions} outcome={results.endpoint?.title} onPick={open} />
          </Grid.Col>
          {found.relevance && (
            <Grid.Col span={5}>
              <ChartSection chart={found.relevance} onPick={open} />
            </Grid.Col>
          )}
        </Grid>
      )}
      {dimension !== undefined && (
        <DimensionDialog
          fusion={fusion}
          title={results.embeddings[embedding]!}
          embedding={embedding}
          dimension={dimension}
        />
      )}
    </Stack>
  );
}

function Passing({ found, features }: { found: Schemas["ExplanationOut"]; features: number }) {
  const { passing, passing_by_chance: byChance, dimensions } = found;
  return (
    <>
      <Text role="status">
        <b>{count(passing, "pair passes", "pairs pass")}</b> of {number(dimensions.length)} dimensions ×{" "}
        {count(features, "feature")}, against <b>{number(byChance, byChance < 10 ? 1 : 0)} by chance</b>, with the
        patients shuffled. Dimensions kept: {number(dimensions.filter(({ kept }) => kept).length)}.
      </Text>
      <Callout kind="warning">
        {passing > 0 && passing < 2 * byChance && "Half or more of these pairs may be chance. Raise the least |r|."}
      </Callout>
    </>
  );
}
