import { Box, Group, Input, Slider, Stack, Text, Title } from "@mantine/core";
import { useQuery, useSuspenseQueries, useSuspenseQuery } from "@tanstack/react-query";
import { useState } from "react";
import { usePathParam } from "../../app/address";
import { Loading } from "../../components/Boundary";
import { Callout } from "../../components/Callout";
import { Hint } from "../../components/Section";
import { SCALES } from "../../viewer/heatmap";
import { HeatmapLayer } from "../../viewer/HeatmapLayer";
import { useMorphometry } from "../links";
import { signed } from "../parts";
import { dimensionMapQuery, dimensionQuery, fusionQuery, fusionResultsQuery } from "../queries";
import { usePlace } from "../fusions/place";
import { SlideFrame } from "./SlideFrame";

const FEATURES_NAMED = 3;

/** One dimension of an embedding, tile by tile. */
export function MapScreen() {
  const { links } = useMorphometry();
  const slideId = usePathParam("slideId");
  const { data: fusion } = useSuspenseQuery(fusionQuery(usePathParam("fusionId")));
  const { params, embedding, dimension = 0 } = usePlace(fusion);
  const [{ data: results }, { data: explained }] = useSuspenseQueries({
    queries: [fusionResultsQuery(fusion), dimensionQuery(fusion, embedding, dimension, params.feature)],
  });
  const { data: map, error, isPending } = useQuery(dimensionMapQuery(fusion, embedding, dimension, slideId));
  const [opacity, setOpacity] = useState(50);
  const values = map?.values.toSorted((a, b) => a - b);
  return (
    <SlideFrame
      slideId={slideId}
      back={{ to: links.fusion(fusion.id, params), label: fusion.name }}
      layer={(viewer) => map && <HeatmapLayer viewer={viewer} map={map} opacity={opacity / 100} />}
    >
      <Title order={2} size="h3">
        Dimension {dimension} of {results.embeddings[embedding]}
      </Title>
      {isPending && <Loading height={40} />}
      <Callout kind="problem">{error?.message}</Callout>
      <Input.Wrapper label="Opacity" labelElement="div">
        <Slider thumbLabel="Opacity" label={`${opacity}%`} step={5} value={opacity} onChange={setOpacity} />
      </Input.Wrapper>
      <Stack component="section" aria-label="Legend" gap={2}>
        <Box h={12} bdrs="sm" style={{ background: SCALES.amount.gradient }} />
        <Group justify="space-between" fz="xs">
          <span>Lowest {values?.[0]?.toPrecision(3)}</span>
          <span>Highest {values?.at(-1)?.toPrecision(3)}</span>
        </Group>
      </Stack>
      <Hint>
        The dimension's value on each tile, by percentile within this slide. The slide's own value is their mean.
      </Hint>
      <Title order={3}>Across patients, it goes with</Title>
      {explained.detail.features.slice(0, FEATURES_NAMED).map(({ name, title, r }) => (
        <Text key={name} size="sm">
          {title}: r&nbsp;=&nbsp;{signed(r)}
        </Text>
      ))}
    </SlideFrame>
  );
}
