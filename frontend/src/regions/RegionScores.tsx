import { Anchor, Button, Group, Table, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { Callout } from "../components/Callout";
import { Facts } from "../components/Facts";
import { Hint } from "../components/Section";
import { useDraft, type Kind } from "../marking/draft";
import type { Model } from "../viewer/context";
import { number } from "../wording";
import { scoresQuery } from "./queries";
import type { Region } from "./region";

const FIRST_CONCEPTS = 5;
const MOST_MARKS = 200;

const share = (part: number) => `${number(100 * part, 1)}%`;
const decimal = (value: number) => value.toFixed(3).replace("-", "−");

/** What the model makes of the patches whose centres lie in the region. */
export function RegionScores({ model: { analysis, results }, region }: { model: Model; region: Region }) {
  const { data: scores, error } = useQuery(scoresQuery(analysis.id, region.id, results.concepts.length));
  const { draft, begin } = useDraft(analysis.id);
  const [all, { toggle }] = useDisclosure();
  if (!scores) return <Callout kind="note">{error?.message}</Callout>;
  if (!scores.patches) return <Hint>It holds none of this analysis's patches.</Hint>;

  function mark(kind: Kind) {
    const others = (of: Kind) =>
      (draft?.[of] ?? []).filter((spot) => !scores!.spots.some((own) => JSON.stringify(own) === JSON.stringify(spot)));
    const next = {
      name: draft?.name || (kind === "examples" ? region.label : ""),
      examples: others("examples"),
      counter_examples: others("counter_examples"),
    };
    begin({ ...next, [kind]: [...next[kind], ...scores!.spots].slice(-MOST_MARKS) });
  }

  const { patches, slide_patches, attention, contribution, concepts } = scores;
  return (
    <>
      <Facts
        facts={{
          Patches: `${number(patches)} of ${number(slide_patches)}`,
          Attention: `${share(attention)} of the slide's`,
          ...(contribution !== null && {
            Contribution: `${contribution > 0 ? "+" : ""}${decimal(contribution)}, of ${decimal(scores.slide_contribution!)}`,
          }),
        }}
      />
      {concepts.length > 0 && (
        <Table aria-label="Concept scores" fz="xs" verticalSpacing={2} horizontalSpacing={2}>
          <Table.Thead>
            <Table.Tr>
              <Table.Th>Mean score</Table.Th>
              <Table.Th ta="right">Here</Table.Th>
              <Table.Th ta="right">Slide</Table.Th>
            </Table.Tr>
          </Table.Thead>
          <Table.Tbody>
            {concepts.slice(0, all ? undefined : FIRST_CONCEPTS).map(({ name, mean, slide_mean }) => (
              <Table.Tr key={name}>
                <Table.Td style={{ overflowWrap: "anywhere" }}>{name}</Table.Td>
                <Table.Td ta="right">{decimal(mean)}</Table.Td>
                <Table.Td ta="right">{decimal(slide_mean)}</Table.Td>
              </Table.Tr>
            ))}
          </Table.Tbody>
        </Table>
      )}
      {concepts.length > 1 && (
        <Text size="xs">
          Those that stand out most from the slide come first.{" "}
          {concepts.length > FIRST_CONCEPTS && (
            <Anchor component="button" inherit underline="always" onClick={toggle}>
              {all ? "Show fewer" : `Show all ${concepts.length}`}
            </Anchor>
          )}
        </Text>
      )}
      <Group gap={6} role="group" aria-label="For a concept">
        <Button size="compact-sm" variant="default" onClick={() => mark("examples")}>
          Use as an example
        </Button>
        <Button size="compact-sm" variant="default" onClick={() => mark("counter_examples")}>
          Use as a counter-example
        </Button>
      </Group>
    </>
  );
}
