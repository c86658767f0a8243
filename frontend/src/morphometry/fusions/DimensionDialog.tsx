import { Anchor, Image, Modal, SimpleGrid, Stack, Text, Title } from "@mantine/core";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Link, useNavigate } from "react-router";
import type { Schemas } from "../../api/client";
import { urls } from "../../api/urls";
import { Loading } from "../../components/Boundary";
import { Callout } from "../../components/Callout";
import { Hint } from "../../components/Section";
import { useMorphometry } from "../links";
import { Pairs } from "../Pairs";
import { dimensionQuery, type Fusion } from "../queries";
import { usePlace } from "./place";

type Tile = Schemas["ExtremeTile"];

interface Props {
  fusion: Fusion;
  title: string;
  embedding: number;
  dimension: number;
}

export function DimensionDialog({ fusion, title, embedding, dimension }: Props) {
  const { links } = useMorphometry();
  const navigate = useNavigate();
  const { params, change } = usePlace(fusion);
  const { data, error } = useQuery({
    ...dimensionQuery(fusion, embedding, dimension, params.feature),
    placeholderData: keepPreviousData,
  });
  const toMap = (tile: Tile) => links.map(fusion.id, tile.slide_id, params, tile);
  return (
    <Modal
      opened
      size={1200}
      yOffset={24}
      title={`Dimension ${dimension} of ${title}`}
      onClose={() => change({ dimension: null, feature: null })}
    >
      <Callout kind="problem">{error?.message}</Callout>
      {!data && !error && <Loading height={500} />}
      {data && (
        <Stack gap="sm">
          {data.highest.length > 0 && (
            <SimpleGrid cols={2} spacing="xl">
              <Tiles title="Highest" tiles={data.highest} linkTo={toMap} />
              <Tiles title="Lowest" tiles={data.lowest} linkTo={toMap} />
            </SimpleGrid>
          )}
          <Hint>
            {data.highest.length
              ? "The tiles where it is highest and lowest, each from another slide. Click one for the dimension's map on that slide."
              : "There are no tiles to show. They need the slides, and features with coordinates."}
          </Hint>
          <Pairs
            detail={data.detail}
            onFeature={(feature) => change({ feature })}
            onSlide={(slideId) => void navigate(links.map(fusion.id, slideId, params))}
          />
        </Stack>
      )}
    </Modal>
  );
}

function Tiles({ title, tiles, linkTo }: { title: string; tiles: Tile[]; linkTo: (tile: Tile) => string }) {
  return (
    <Stack gap={6}>
      <Title order={3}>{title}</Title>
      <SimpleGrid cols={tiles.length > 4 ? tiles.length : 4} spacing={6}>
        {tiles.map((tile) => (
          <Anchor
            key={tile.slide_id}
            component={Link}
            to={linkTo(tile)}
            aria-label={`${title} tile of ${tile.patient}`}
          >
            <Image
              src={urls.square(tile.slide_id, tile)}
              alt=""
              radius="sm"
              bg="var(--well)"
              style={{ aspectRatio: 1 }}
            />
            <Text size="xs" c="dimmed" truncate>
              {tile.patient}
            </Text>
          </Anchor>
        ))}
      </SimpleGrid>
    </Stack>
  );
}
