import { Card, Group, SegmentedControl, Select, SimpleGrid, Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { answer, api } from "../../api/client";
import { useQueryParams } from "../../app/address";
import { Callout } from "../../components/Callout";
import { Paged } from "../../components/Paged";
import { matches, SearchInput } from "../../components/SearchInput";
import { Hint } from "../../components/Section";
import { ViewLink } from "../parts";
import { SamplePicture } from "./SamplePicture";
import { useMeasurement } from "./useMeasurement";
import { useSamples } from "./useSamples";

const ALL = "All";

export function Glossary() {
  const { measurement, definition, thresholds } = useMeasurement();
  const [{ family = ALL, search = "", ...params }, change] = useQueryParams<"family" | "search" | "sample" | "page">();
  const samples = [
    ...new Map(useSamples(measurement).flatMap((s) => s.samples.map((one) => [one.title, one] as const))).values(),
  ];
  const sample = samples.find(({ title }) => title === params.sample) ?? samples[0];
  const how = { definition: definition.name, ...thresholds };
  const values = useQuery({
    queryKey: ["sample-values", sample, how],
    queryFn: () =>
      answer(
        api.GET("/api/v1/slides/{slide_id}/outlines/{key}/samples/{sample}/values", {
          params: { path: { slide_id: sample!.slideId, key: sample!.key, sample: sample!.number }, query: how },
        }),
      ),
    enabled: sample !== undefined,
  });
  // Sizes and counts need the least explaining, so they come first.
  const families = [...new Set(definition.features.map(({ family }) => family))].toReversed();
  const ordered = families.flatMap((wanted) => definition.features.filter(({ family }) => family === wanted));
  const features = ordered.filter(
    (one) => [ALL, one.family].includes(family) && matches(`${one.title} ${one.name} ${one.lab_name ?? ""}`, search),
  );
  return (
    <Stack>
      <Group>
        <SearchInput label="Find a feature" initial={search} onSearch={(search) => change({ search, page: null })} />
        <SegmentedControl
          aria-label="Feature type"
          data={[ALL, ...families]}
          value={family}
          onChange={(family) => change({ family, page: null })}
        />
        {sample && (
          <Select
            aria-label="Shown on"
            ml="auto"
            w={300}
            data={samples.map(({ title }) => ({ value: title, label: `Shown on: ${title}` }))}
            value={sample.title}
            onChange={(sample) => change({ sample })}
          />
        )}
      </Group>
      <Hint>
        {definition.title} definition. {definition.summary}
      </Hint>
      <Callout kind="note">
        {!sample && (
          <>
            Once a slide has <ViewLink to="outlines">outlines</ViewLink>, each feature is pictured on one of them.
          </>
        )}
      </Callout>
      <Callout kind="problem">{values.error?.message}</Callout>
      {!features.length && <Hint>No feature's name has that in it.</Hint>}
      <Paged
        items={features}
        size={12}
        page={Number(params.page) || 1}
        onPage={(page) => change({ page: String(page) })}
      >
        {(shown) => (
          <SimpleGrid cols={3}>
            {shown.map(({ name, title, meaning, unit }) => (
              <Card key={name} component="article" aria-label={title} p="sm">
                <Group wrap="nowrap" align="flex-start" gap="sm">
                  {sample && (
                    <Stack w={140} flex="none">
                      <SamplePicture sample={sample} how={{ ...how, show: name }} alt={title} />
                    </Stack>
                  )}
                  <Stack gap={4} miw={0}>
                    <Text fw={600} size="sm">
                      {title}
                    </Text>
                    <Text size="sm">{meaning}</Text>
                    <Text size="xs" c="dimmed">
                      Unit: {unit}
                      {values.data && `. Here: ${values.data[name] ?? "missing"}`}
                      <br />
                      {name}
                    </Text>
                  </Stack>
                </Group>
              </Card>
            ))}
          </SimpleGrid>
        )}
      </Paged>
    </Stack>
  );
}
