/** What each cohort has to offer a study. */

import { Checkbox, MultiSelect, SimpleGrid } from "@mantine/core";
import { useSuspenseQueries } from "@tanstack/react-query";
import type { Schemas } from "../api/client";
import { analysesQuery, outcomeSetsQuery } from "../api/queries";
import { Callout } from "../components/Callout";
import { may } from "../sharing/roles";

interface Props {
  cohorts: Schemas["CohortOut"][];
  value: string[];
  onChange: (ids: string[]) => void;
}

export function OutcomeChoices({ cohorts, ...chosen }: Props) {
  const sets = useSuspenseQueries({ queries: cohorts.map(({ id }) => outcomeSetsQuery(id)) });
  const choices = cohorts.flatMap((cohort, i) => sets[i]!.data.map(({ id, name }) => ({ id, name, cohort })));
  if (!choices.length) return <Callout kind="note">No cohort has outcomes yet. Add a table to one first.</Callout>;
  return (
    <Checkbox.Group aria-label="Cohorts" {...chosen}>
      <SimpleGrid cols={3}>
        {choices.map(({ id, name, cohort }) => (
          <Checkbox
            key={id}
            value={id}
            label={cohort.name}
            description={may(cohort, "editor") ? name : `${name}. Only its editors can train models.`}
            disabled={!may(cohort, "editor") && !chosen.value.includes(id)}
          />
        ))}
      </SimpleGrid>
    </Checkbox.Group>
  );
}

export function ExistingAnalyses({ cohorts, ...chosen }: Props) {
  const analyses = useSuspenseQueries({ queries: cohorts.map(({ id }) => analysesQuery(id)) });
  const data = cohorts.flatMap((cohort, i) =>
    analyses[i]!.data.map(({ id, name }) => ({ value: id, label: `${cohort.name}: ${name}` })),
  );
  return <MultiSelect aria-label="Analyses to add" placeholder="None" searchable data={data} {...chosen} />;
}
