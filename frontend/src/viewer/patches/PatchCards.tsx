import { Button, CloseButton, Group, Stack, Text } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { patchFactsQuery } from "../../api/results";
import { writePatch, type Square } from "../../app/links";
import { useDraft } from "../../marking/draft";
import { number, percent } from "../../wording";
import { readPatch, usePaneParams, writePosition, writeSpot } from "../address";
import { HAND, useViewer, type Model } from "../context";
import { whatMoves } from "../layers/modelLayers";
import { patchAt, squareOf, usePatches } from "../layers/useLayer";
import { useStage } from "../stage/context";
import { centreOf, positionOf, type Point } from "../stage/geometry";
import { usePointer } from "../stage/usePointer";
import { useEnter } from "../tools/useEnter";
import classes from "../Viewer.module.css";
import { SimilarDialog } from "./SimilarDialog";

const REST_MS = 60;

/** What the model makes of the patch under the pointer, and of the one that was clicked. */
export function PatchCards({ model }: { model: Model }) {
  const [{ viewer, slide, pane }, { tool }, { map }] = [useStage(), useViewer(), usePatches()];
  const [{ patch }, change] = usePaneParams<"patch" | "at" | "layer" | "concept" | "like">(pane);
  const [hovered, setHovered] = useState<string>();
  const [rested] = useDebouncedValue(hovered, REST_MS);
  const [searching, setSearching] = useState(false);
  const { draft } = useDraft(model.analysis.id);

  // The first answer makes the server read the slide's features. Pointing and concepts' maps are quick after that.
  const first = map?.values.length ? { slide_id: slide.id, ...centreOf(squareOf(map, 0)) } : undefined;
  useQuery({ ...patchFactsQuery(model.analysis, first!), enabled: Boolean(first) });

  function written(point: Point) {
    const square = map && tool === HAND ? patchAt(map, point) : undefined;
    return square && writePatch(square);
  }
  // With the position, or the address would be a link to the patch, and the view would fly there.
  const choose = (point: Point) => change({ patch: written(point) ?? null, at: writePosition(positionOf(viewer)) });
  const click = (point: Point) => !draft && tool === HAND && choose(point);
  usePointer({
    hover: (point) => setHovered(written(point)),
    leave: () => setHovered(undefined),
    click,
  });
  useEnter(click);

  const [chosen, pointed] = [readPatch(patch), hovered && rested !== patch ? readPatch(rested) : undefined];
  const like = chosen && { slide_id: slide.id, ...centreOf(chosen) };
  return (
    <>
      {chosen && like && (
        <Stack component="section" aria-label="Chosen patch" className={classes.card} gap={4} w={250}>
          <Group justify="space-between">
            <Text size="xs" fw={600}>
              The chosen patch
            </Text>
            <CloseButton size="sm" aria-label="Let the patch go" onClick={() => change({ patch: null })} />
          </Group>
          <PatchFacts model={model} square={chosen} />
          <Group gap={4} wrap="nowrap" role="group" aria-label="Find similar">
            <Text size="xs" flex={1}>
              Find similar
            </Text>
            <Button
              size="compact-xs"
              variant="default"
              onClick={() => change({ layer: "similar", concept: null, like: writeSpot(slide.id, like) })}
            >
              This slide
            </Button>
            <Button size="compact-xs" variant="default" onClick={() => setSearching(true)}>
              Cohort
            </Button>
          </Group>
          {searching && <SimilarDialog model={model} like={like} onClose={() => setSearching(false)} />}
        </Stack>
      )}
      {pointed && (
        <Stack
          component="section"
          aria-label="Patch under the pointer"
          className={classes.card}
          gap={4}
          w={250}
          style={{ pointerEvents: "none" }}
        >
          <Text size="xs" fw={600}>
            Under the pointer. Click to choose it.
          </Text>
          <PatchFacts model={model} square={pointed} />
        </Stack>
      )}
    </>
  );
}

function PatchFacts({ model: { analysis, results }, square }: { model: Model; square: Square }) {
  const spot = { slide_id: useStage().slide.id, ...centreOf(square) };
  const {
    data: facts,
    error,
    isPlaceholderData,
  } = useQuery({ ...patchFactsQuery(analysis, spot), placeholderData: keepPreviousData });
  if (!facts)
    return <Text size="xs">{error?.message ?? (facts === null ? "The model does not read this tissue." : "…")}</Text>;
  const { contribution } = facts;
  return (
    <Stack gap={2} fz="xs" opacity={isPlaceholderData ? 0.6 : 1}>
      <span>
        Attention: <b>{number(facts.times_even_share, 2)}×</b> an even share, above {percent(facts.above)} of the slide
      </span>
      {contribution !== null && (
        <span>
          <b>{contribution > 0 ? "Raises" : "Lowers"}</b> {whatMoves(results)} by{" "}
          {Math.abs(contribution).toPrecision(2)}
        </span>
      )}
      {facts.concepts.length > 0 && <span>Looks most like (percentile in the cohort):</span>}
      {facts.concepts.map(({ concept, above }) => (
        <Group key={concept} justify="space-between" wrap="nowrap" gap="xs">
          <Text size="xs" fw={600} truncate>
            {concept}
          </Text>
          <span>{Math.min(99, Math.floor(100 * above))}</span>
        </Group>
      ))}
    </Stack>
  );
}
