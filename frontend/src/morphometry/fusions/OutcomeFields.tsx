import { Anchor, Checkbox, Group, NumberInput, Select } from "@mantine/core";
import { useQuery, useSuspenseQuery } from "@tanstack/react-query";
import { Link } from "react-router";
import type { Schemas } from "../../api/client";
import { outcomeSetsQuery, tableQuery } from "../../api/queries";
import { Callout } from "../../components/Callout";
import { Hint, Section } from "../../components/Section";
import { count, number } from "../../wording";
import { useMorphometry } from "../links";

type Settings = Schemas["FusionSettings"];
type OutcomeSet = Schemas["OutcomeSetOut"];

const NONE = "none";
const TWO_YEARS = { days: 730.5, months: 24, years: 2 };

export function outcomeDefaults(outcomeSet?: OutcomeSet): Settings {
  const unit = outcomeSet?.mapping.time_unit;
  return { horizon: unit ? TWO_YEARS[unit] : null, positive_labels: [] };
}

export const describeEndpoint = ({ title, positive, negative, censored_earlier }: Schemas["EndpointOut"]) =>
  `${title}: yes for ${count(positive, "patient")}, and no for ${number(negative)}.` +
  (censored_earlier ? ` Left out of the prediction, as follow-up ended earlier: ${number(censored_earlier)}.` : "");

interface Props {
  outcomeSetId: string | null;
  settings: Settings;
  onChange: (changes: Settings, outcomeSetId?: string | null) => void;
}

export function OutcomeFields({ outcomeSetId, settings, onChange }: Props) {
  const { cohort, cohortLinks } = useMorphometry();
  const { data: outcomeSets } = useSuspenseQuery(outcomeSetsQuery(cohort.id));
  const withId = (wanted: string | null) => outcomeSets.find(({ id }) => id === wanted);
  const chosen = withId(outcomeSetId);
  return (
    <Section
      title="Outcome to predict"
      hint="A yes or a no for each patient. Without one, the embeddings are only explained."
    >
      <Group grow align="flex-start">
        <Select
          label="Outcome"
          data={[...outcomeSets.map(({ id, name }) => ({ value: id, label: name })), { value: NONE, label: "None" }]}
          value={outcomeSetId ?? NONE}
          onChange={(id) => onChange(outcomeDefaults(withId(id)), withId(id)?.id ?? null)}
        />
        {chosen && !chosen.mapping.label && (
          <NumberInput
            key={chosen.id}
            label={`Event within (${chosen.mapping.time_unit ?? "the table's unit of time"})`}
            min={0}
            defaultValue={settings.horizon ?? ""}
            onChange={(horizon) => onChange({ horizon: Number(horizon) || null })}
          />
        )}
      </Group>
      {chosen?.mapping.label && <Labels outcomeSet={chosen} settings={settings} onChange={onChange} />}
      {!outcomeSets.length && (
        <Hint>
          This cohort has no outcomes yet.{" "}
          <Anchor component={Link} to={cohortLinks.outcomes} inherit>
            Add a follow-up table
          </Anchor>
          .
        </Hint>
      )}
    </Section>
  );
}

function Labels({ outcomeSet, settings, onChange }: Omit<Props, "outcomeSetId"> & { outcomeSet: OutcomeSet }) {
  const { data: table, error } = useQuery(tableQuery(outcomeSet.table_id, outcomeSet.mapping.sheet));
  const labels = table?.columns.find(({ name }) => name === outcomeSet.mapping.label)?.values ?? [];
  return (
    <Checkbox.Group
      label="Labels that mean yes"
      description={labels.length === 2 && "With none ticked, one is chosen for you, and named in the summary."}
      value={settings.positive_labels}
      onChange={(positive_labels) => onChange({ positive_labels })}
    >
      <Callout kind="problem">{error?.message}</Callout>
      <Group mt="xs">
        {labels
          .map(({ value }) => value)
          .toSorted()
          .map((label) => (
            <Checkbox key={label} value={label} label={label} />
          ))}
      </Group>
    </Checkbox.Group>
  );
}
