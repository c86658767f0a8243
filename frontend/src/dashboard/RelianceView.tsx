import { Button, Group, Stack, Text } from "@mantine/core";
import { useSuspenseQuery } from "@tanstack/react-query";
import { partQuery } from "../api/results";
import { useQueryParams } from "../app/address";
import { Panels } from "../charts/Panels";
import { Callout } from "../components/Callout";
import { Hint, Section } from "../components/Section";
import { NO_PATCHES } from "../concepts/ConceptGallery";
import { Gallery } from "../concepts/Gallery";
import { centreOf, useDraft } from "../marking/draft";
import { For } from "../sharing/For";
import type { Shown } from "./shown";

export function RelianceView({ analysis, results }: Shown) {
  const { panels, missing } = useSuspenseQuery(partQuery(analysis, "reliance")).data;
  const { begin } = useDraft(analysis.id);
  const [, change] = useQueryParams<"review" | "view" | "concept">();
  return (
    <Stack>
      <Section
        title="What the dictionary misses"
        hint="Kinds of tissue that the model attends to, and that explain some of its prediction which your concepts do not."
      >
        <Callout kind="warning">{missing.length > 0 && results.profile_caveat}</Callout>
        {!missing.length && (
          <Text size="sm">
            {results.counts.patients < 30
              ? "It takes 30 patients to look for any."
              : "None was found that explains a further 2% of the prediction."}
          </Text>
        )}
        {missing.map(({ description, gallery }, position) => (
          <Stack key={position} role="group" aria-label={`Cluster ${position + 1}`} gap={6}>
            <Group justify="space-between" wrap="nowrap">
              <Text size="sm">
                <b>Cluster {position + 1}.</b> {description}
              </Text>
              <For role="editor">
                <Button
                  size="xs"
                  variant="default"
                  flex="none"
                  disabled={!gallery.length}
                  onClick={() => {
                    begin({ examples: gallery.map(centreOf) });
                    change({ review: "marks" });
                  }}
                >
                  Name it
                </Button>
              </For>
            </Group>
            {gallery.length ? (
              <Gallery analysisId={analysis.id} patches={gallery} columns={12} />
            ) : (
              <Hint>{NO_PATCHES}</Hint>
            )}
          </Stack>
        ))}
      </Section>
      <Panels panels={panels} onPick={(concept: string) => change({ view: null, concept })} />
    </Stack>
  );
}
