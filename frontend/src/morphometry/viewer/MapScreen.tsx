import { Text, Title } from "@mantine/core";
import { useQuery, useSuspenseQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { answer, api } from "../../api/client";
import { usePathParam } from "../../app/address";
import { BackLink } from "../../components/Page";
import { readWhole } from "../../viewer/address";
import { dimensionScale, isPlain, PLAIN_LAYERS, type Layers } from "../../viewer/layers/layer";
import { Viewer } from "../../viewer/Viewer";
import { usePlace } from "../fusions/place";
import { useMorphometry } from "../links";
import { signed } from "../parts";
import { dimensionQuery, fusionQuery, fusionResultsQuery, type Fusion } from "../queries";

const FEATURES_NAMED = 3;

/** The dimensions of a fusion study's embedding, tile by tile. */
export function MapScreen() {
  const { links } = useMorphometry();
  const { data: fusion } = useSuspenseQuery(fusionQuery(usePathParam("fusionId")));
  const { params, embedding, dimension = 0 } = usePlace(fusion);
  const { data: results } = useSuspenseQuery(fusionResultsQuery(fusion));
  const { data: explained } = useQuery(dimensionQuery(fusion, embedding, dimension, params.feature));
  const layers = useMemo(() => fusionLayers(fusion, embedding), [fusion, embedding]);
  return (
    <Viewer
      layers={layers}
      hasMaps
      navigation={() => <BackLink to={links.fusion(fusion.id, params)} label={fusion.name} />}
      about={() => (
        <>
          <Title order={2} size="h3">
            Dimension {dimension} of {results.embeddings[embedding]}
          </Title>
          {explained && <Text size="sm">Across patients, it goes with:</Text>}
          {explained?.detail.features.slice(0, FEATURES_NAMED).map(({ name, title, r }) => (
            <Text key={name} size="sm" c="dimmed">
              {title}: r&nbsp;=&nbsp;{signed(r)}
            </Text>
          ))}
        </>
      )}
    />
  );
}

const fusionLayers = ({ id: fusion_id, result_key }: Fusion, embedding: number): Layers => ({
  choices: [{ value: "dimension", label: "Embedding dimension" }, ...PLAIN_LAYERS.choices],
  of(wanted) {
    if (isPlain(wanted)) return PLAIN_LAYERS.of(wanted);
    const dimension = readWhole(wanted.dimension, 0, Infinity) ?? 0;
    const fetch = (slide_id: string) =>
      answer(
        api.GET("/api/v1/fusions/{fusion_id}/embeddings/{embedding}/dimensions/{dimension}/slides/{slide_id}", {
          params: { path: { fusion_id, embedding, dimension, slide_id } },
        }),
      );
    return {
      kind: "dimension",
      title: `Dimension ${dimension}`,
      sentences: ["The dimension's value on each tile. The slide's own value is their mean."],
      map: { key: [fusion_id, result_key, embedding, dimension], fetch, ...dimensionScale },
    };
  },
});
