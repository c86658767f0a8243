import { Button, Card, Group, Loader, MultiSelect, Select, Stack } from "@mantine/core";
import { IconTable } from "@tabler/icons-react";
import { useSuspenseQuery } from "@tanstack/react-query";
import { Link } from "react-router";
import { partQuery } from "../api/results";
import { useQueryParams } from "../app/address";
import { Panels } from "../charts/Panels";
import { useCohort } from "../cohort/useCohort";
import { Callout } from "../components/Callout";
import { Notice } from "../components/Notice";
import type { Shown } from "./shown";
import { useQuestions } from "./useQuestions";

export function ClinicView({ analysis }: Shown) {
  const { links } = useCohort();
  const { columns, questions, ask, mayEdit, busy } = useQuestions(analysis);
  const { panels, problems } = useSuspenseQuery(partQuery(analysis, "clinic")).data;
  const [, change] = useQueryParams<"view" | "concept">();
  const title = "Does the model add to what the clinic knows?";
  if (!columns.length && !problems.length) {
    const text = mayEdit
      ? "Add columns such as stage, grade and age to the outcome table, and replace it. Nothing is trained again."
      : "The outcome table has no other columns, such as stage, grade and age. An editor can add them.";
    return (
      <Card>
        <Notice icon={IconTable} title={title} text={text}>
          <Button component={Link} to={links.outcomes} variant="default">
            Go to the outcomes
          </Button>
        </Notice>
      </Card>
    );
  }
  return (
    <Stack>
      <Group grow align="flex-start">
        <MultiSelect
          label={title}
          placeholder={mayEdit ? "Choose columns such as stage, grade and age" : "An editor chooses the columns"}
          disabled={!mayEdit}
          searchable
          data={columns}
          value={questions.covariates}
          onChange={(covariates) => ask({ covariates })}
          rightSection={busy ? <Loader size={14} /> : undefined}
        />
        <Select
          label="Is the profile the same in every group?"
          placeholder={
            mayEdit ? "Choose a column. One of numbers is cut at its median" : "An editor chooses the column"
          }
          disabled={!mayEdit}
          searchable
          clearable
          clearButtonProps={{ "aria-label": "No subgroups" }}
          data={columns}
          value={questions.subgroups}
          onChange={(subgroups) => ask({ subgroups })}
        />
      </Group>
      {problems.map((problem) => (
        <Callout key={problem} kind="problem">
          {problem}
        </Callout>
      ))}
      <Panels panels={panels} onPick={([, concept]: [number, string]) => change({ view: null, concept })} />
    </Stack>
  );
}
