import { Anchor, Group, NumberInput, Select } from "@mantine/core";
import { useSuspenseQuery } from "@tanstack/react-query";
import { Link } from "react-router";
import { conceptsQuery } from "../api/queries";
import { useCohort } from "../cohort/useCohort";
import { Hint, Section } from "../components/Section";
import { filled } from "../dictionaries/dictionaries";
import { AreaFields } from "../limits/AreaFields";
import { ConceptChoice } from "../limits/ConceptChoice";
import { limitOf, type ConceptLimit, type Offered } from "../limits/limit";
import type { SettingsProps } from "./settings";

const SIDES = [
  { value: "above", label: "Above the threshold" },
  { value: "below", label: "Below the threshold" },
];
const SCALES = [
  { value: "percentile", label: "Percentile of the cohort" },
  { value: "score", label: "Score, as in its map" },
];

export function PatchLimit({ readsText, settings, onChange }: SettingsProps & { readsText: boolean }) {
  const { cohort, links } = useCohort();
  const { data: examples } = useSuspenseQuery(conceptsQuery(cohort.id));
  const limit = limitOf(settings);
  const { concept } = limit;
  const offered: Offered[] = [
    ...(readsText ? filled(settings.terms) : []).map((name) => ({ name })),
    ...examples
      .filter(({ id }) => settings.example_concepts.includes(id))
      .map(({ name }) => ({ name, source: "examples" as const })),
  ];
  const change = (changes: Partial<ConceptLimit>) =>
    concept && onChange({ limit: { ...limit, concept: { ...concept, ...changes } } });

  return (
    <Section
      title="Parts of the slides"
      hint={
        <>
          Such as tumour only, or no pen. Nothing is embedded again. Draw areas on a slide,{" "}
          <Anchor component={Link} to={`${links.root}/morphometry`} inherit underline="always">
            import outlines
          </Anchor>
          , or choose a concept.
        </>
      }
    >
      <AreaFields limit={limit} onChange={(changes) => onChange({ limit: { ...limit, ...changes } })} />
      <ConceptChoice
        offered={offered}
        concept={concept}
        onChange={(chosen) => onChange({ limit: { ...limit, concept: chosen } })}
      />
      {concept && (
        <>
          <Group grow align="flex-start">
            <Select
              label="Keep those that score"
              allowDeselect={false}
              data={SIDES}
              value={concept.keep}
              onChange={(keep) => change({ keep: keep as ConceptLimit["keep"] })}
            />
            <NumberInput
              // It keeps its own text, which is only half a number while it is typed.
              key={`${concept.name} ${concept.scale}`}
              label="Threshold"
              hideControls
              defaultValue={concept.value}
              onValueChange={({ floatValue }) => change({ value: floatValue ?? 0 })}
            />
            <Select
              label="Given as"
              allowDeselect={false}
              data={SCALES}
              value={concept.scale}
              onChange={(scale) => change(scale === "score" ? { scale, value: 0 } : { scale: "percentile", value: 50 })}
            />
          </Group>
          <Hint>
            One threshold holds for every slide. Choose it by how the tissue looks, in the viewer of a finished
            analysis, and not by which gives the best result.
          </Hint>
        </>
      )}
    </Section>
  );
}
