import { Affix, Button, Group, Paper, Text } from "@mantine/core";
import type { Schemas } from "../api/client";
import { useQueryParams } from "../app/address";
import { count } from "../wording";
import { useDraft } from "./draft";
import { ReviewDialog } from "./ReviewDialog";

const HOW = {
  gallery: "Press + or − under any patch, or open a slide and click its tissue.",
  viewer: "Click a patch for an example. Shift-click for a counter-example.",
};

/** Stays in view for as long as patches are being marked. */
export function MarkingBar({ analysis, where }: { analysis: Schemas["AnalysisOut"]; where: keyof typeof HOW }) {
  const { draft, end } = useDraft(analysis.id);
  const [{ review }, change] = useQueryParams<"review">();
  if (!draft) return null;
  return (
    <Affix
      position={{ bottom: where === "viewer" ? 150 : 56, left: "50%" }}
      zIndex={150}
      style={{ transform: "translateX(-50%)" }}
      w="max-content"
    >
      <Paper component="section" aria-label="Marking a concept" withBorder shadow="lg" px="md" py="xs">
        <Group wrap="nowrap">
          <div>
            <Text size="sm" fw={600}>
              {count(draft.examples.length, "example")}, {count(draft.counter_examples.length, "counter-example")}
            </Text>
            <Text size="xs" c="dimmed">
              {HOW[where]}
            </Text>
          </div>
          <Button disabled={!draft.examples.length} onClick={() => change({ review: "marks" })}>
            See similar patches
          </Button>
          <Button variant="default" onClick={end}>
            Discard
          </Button>
        </Group>
      </Paper>
      {review && <ReviewDialog analysis={analysis} draft={draft} onClose={() => change({ review: null })} />}
    </Affix>
  );
}
