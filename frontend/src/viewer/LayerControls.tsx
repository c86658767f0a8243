import { Box, Group, Input, Loader, Select, Slider, Stack, Text } from "@mantine/core";
import type { Schemas } from "../api/client";
import { Callout } from "../components/Callout";
import { Hint } from "../components/Section";
import { conceptNames, FROM_EXAMPLES } from "../dashboard/naming";
import { GRADIENT } from "./heatmap";

/** No concept can have this name, since names are trimmed. */
const ATTENTION = " attention";

interface Props {
  results: Schemas["ResultsOut"];
  /** Without one, attention is shown. */
  concept?: Schemas["ConceptResult"];
  onConcept: (name: string | null) => void;
  opacity: number;
  onOpacity: (opacity: number) => void;
  loading: boolean;
}

export function LayerControls({ results, concept, onConcept, opacity, onOpacity, loading }: Props) {
  const order =
    results.explained_class === null ? "favourable to adverse" : `by their link with ${results.explained_class}`;
  return (
    <>
      <Select
        label="Layer"
        maxDropdownHeight={360}
        data={[
          { value: ATTENTION, label: "Attention" },
          { group: `Concepts, ${order}`, items: conceptNames(results) },
        ]}
        value={concept?.association.concept ?? ATTENTION}
        onChange={(layer) => onConcept(layer === ATTENTION ? null : layer)}
        rightSection={loading ? <Loader size={14} /> : undefined}
      />
      <Callout kind="warning">{concept && results.profile_caveat}</Callout>
      <Input.Wrapper label="Opacity" labelElement="div">
        <Slider
          thumbLabel="Opacity"
          label={(value) => `${value}%`}
          step={5}
          value={Math.round(100 * opacity)}
          onChange={(value) => onOpacity(value / 100)}
        />
      </Input.Wrapper>
      <Legend results={results} concept={concept} />
    </>
  );
}

function Legend({ results: { explained_class, cross_validated }, concept }: Pick<Props, "results" | "concept">) {
  const prediction = explained_class === null ? "predicted survival" : `the probability of ${explained_class}`;
  return (
    <Stack component="section" aria-label="Legend" gap="xs">
      <div>
        <Box h={12} bdrs="sm" style={{ background: GRADIENT }} />
        <Group justify="space-between" mt={2}>
          <Text size="xs">{concept ? "Least alike" : "Least attention"}</Text>
          <Text size="xs">{concept ? "Most alike" : "Most attention"}</Text>
        </Group>
      </div>
      {concept ? (
        <>
          <Hint>
            How much each patch looks like “{concept.association.concept}”, by percentile within this slide. Some
            patches are yellow even on a slide that has none of it. {concept.source === "examples" && FROM_EXAMPLES}
          </Hint>
          <Hint>
            Across the cohort, with {prediction}: {concept.description}.
          </Hint>
        </>
      ) : (
        <Hint>
          How much weight each patch has for the model{cross_validated && " that never saw this patient"}, by percentile
          within this slide. Weight is not direction: a yellow patch may{" "}
          {explained_class === null ? "raise the risk or lower it" : "speak for a class or against it"}.
        </Hint>
      )}
    </Stack>
  );
}
