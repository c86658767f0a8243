import { Button, ColorSwatch, Group, Input, Select, SimpleGrid, Slider, Stack, Text } from "@mantine/core";
import { useThrottledValue } from "@mantine/hooks";
import { useState } from "react";
import { useQueryParams } from "../../app/address";
import { Callout } from "../../components/Callout";
import { Hint } from "../../components/Section";
import { ViewLink } from "../parts";
import { SamplePicture } from "./SamplePicture";
import type { Measuring } from "./useMeasurement";
import { useSamples } from "./useSamples";

const MOST_SAMPLES = 5;
const REDRAW_MS = 150;

/** The pictures follow a slider as it moves, and its value is saved when it is let go. */
export function Thresholds({ measurement, settings, definition, thresholds: saved, change, locked }: Measuring) {
  const [thresholds, setThresholds] = useState(saved);
  const pictured = useThrottledValue(thresholds, REDRAW_MS);
  const slides = useSamples(measurement);
  const [params, choose] = useQueryParams<"slide">();
  const slide = slides.find(({ value }) => value === params.slide) ?? slides[0];
  // One of each structure comes before a second of any.
  const samples = slide?.samples
    .map((sample, n, all) => ({ sample, second: Number(all[n - 1]?.title === sample.title) }))
    .toSorted((a, b) => a.second - b.second)
    .slice(0, MOST_SAMPLES);

  function reset() {
    setThresholds(definition.thresholds);
    change({ thresholds: null });
  }

  return (
    <Group align="flex-start" wrap="nowrap" gap="xl">
      <Stack w={290} flex="none" gap="sm">
        {definition.sliders.map(({ field, title, meaning, least, most, step }) => {
          const value = thresholds[field as keyof typeof thresholds];
          return (
            <Input.Wrapper key={field} label={`${title}: ${value}`} description={meaning} labelElement="div">
              <Slider
                mt={6}
                thumbLabel={title}
                label={null}
                min={least}
                max={most}
                step={step}
                disabled={locked}
                value={value}
                onChange={(moved) => setThresholds({ ...thresholds, [field]: moved })}
                onChangeEnd={(moved) => change({ thresholds: { ...thresholds, [field]: moved } })}
              />
            </Input.Wrapper>
          );
        })}
        {settings.thresholds && !locked && (
          <Button variant="subtle" size="xs" w="fit-content" onClick={reset}>
            Back to the defaults
          </Button>
        )}
      </Stack>
      <Stack flex={1} gap="xs" miw={0}>
        {slide && samples ? (
          <>
            <Group justify="space-between">
              <Select
                aria-label="Slide of the preview"
                size="xs"
                searchable
                limit={50}
                data={slides.map(({ value, label }) => ({ value, label }))}
                value={slide.value}
                onChange={(slide) => choose({ slide })}
              />
              <Group>
                {Object.entries(definition.colours).map(([title, colour]) => (
                  <Group key={title} gap={6} fz="sm">
                    <ColorSwatch color={colour} size={14} /> {title}
                  </Group>
                ))}
              </Group>
            </Group>
            <SimpleGrid cols={MOST_SAMPLES} spacing="xs">
              {samples.map(({ sample }) => (
                <Stack key={sample.number} gap={4}>
                  <SamplePicture sample={sample} how={{ show: "stain" }} alt={`${sample.title}, as stained`} />
                  <SamplePicture
                    sample={sample}
                    how={{ definition: definition.name, ...pictured }}
                    alt={`${sample.title}, in compartments`}
                  />
                  <Text size="xs">{sample.title}</Text>
                </Stack>
              ))}
            </SimpleGrid>
            {!locked && (
              <Hint>
                Move a threshold until the colours match what you see above them, on a pale slide and a dark one.
              </Hint>
            )}
          </>
        ) : (
          <Callout kind="note">
            The preview needs a slide with <ViewLink to="outlines">outlines</ViewLink>, or one that a segmenter has
            outlined in a first measurement.
          </Callout>
        )}
      </Stack>
    </Group>
  );
}
