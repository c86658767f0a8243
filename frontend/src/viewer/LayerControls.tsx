import { Box, Group, Input, Loader, Select, Slider, Stack, Text } from "@mantine/core";
import type { Schemas } from "../api/client";
import { Callout } from "../components/Callout";
import { Hint } from "../components/Section";
import { namesOf } from "../dashboard/shown";
import type { Layer } from "./layers";

interface Props {
  results: Schemas["ResultsOut"];
  layer: Layer;
  onLayer: (wanted: { layer: string | null; concept: string | null }) => void;
  opacity: number;
  onOpacity: (opacity: number) => void;
  loading: boolean;
}

export function LayerControls({ results, layer, onLayer, opacity, onOpacity, loading }: Props) {
  const ofClass = results.explained_class;
  const concepts = namesOf(results.concepts);
  // No concept's name starts with a space.
  const own = [
    { value: " attention", label: "Attention" },
    { value: " contribution", label: `Contribution to ${ofClass ?? "risk"}`, disabled: !results.has_contributions },
  ];
  return (
    <>
      <Select
        label="Layer"
        maxDropdownHeight={360}
        data={[
          ...own,
          {
            group: `Concepts, ${ofClass ? `by their link with ${ofClass}` : "favourable to adverse"}`,
            items: concepts,
          },
          { group: "Artefacts", items: namesOf(results.artefacts).filter((name) => !concepts.includes(name)) },
        ]}
        value={layer.concept?.association.concept ?? ` ${layer.kind}`}
        onChange={(value) =>
          onLayer(value?.startsWith(" ") ? { layer: value.trim(), concept: null } : { layer: null, concept: value })
        }
        rightSection={loading ? <Loader size={14} /> : undefined}
      />
      <Callout kind="warning">{results.profile_caveat}</Callout>
      <Input.Wrapper label="Opacity" labelElement="div">
        <Slider
          thumbLabel="Opacity"
          label={(value) => `${value}%`}
          step={5}
          value={Math.round(100 * opacity)}
          onChange={(value) => onOpacity(value / 100)}
        />
      </Input.Wrapper>
      <Stack component="section" aria-label="Legend" gap="xs">
        <div>
          <Box h={12} bdrs="sm" style={{ background: layer.scale.gradient }} />
          <Group justify="space-between" mt={2}>
            <Text size="xs">{layer.ends[0]}</Text>
            <Text size="xs">{layer.ends[1]}</Text>
          </Group>
        </div>
        {layer.legend.map((sentence) => (
          <Hint key={sentence}>{sentence}</Hint>
        ))}
      </Stack>
    </>
  );
}
