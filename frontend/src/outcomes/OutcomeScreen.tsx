import { Button, Grid, Stack, TextInput } from "@mantine/core";
import { useInputState, useSetState } from "@mantine/hooks";
import { useMutation, useQuery, useSuspenseQuery } from "@tanstack/react-query";
import { useNavigate, useParams } from "react-router";
import { answer, api, type Schemas } from "../api/client";
import { inCohort, outcomePreviewQuery, outcomeSetsQuery, tableQuery } from "../api/queries";
import { useQueryParams } from "../app/address";
import { NotFound } from "../app/NotFound";
import { useCohort } from "../cohort/useCohort";
import { useInputs } from "../cohort/useInputs";
import { Callout } from "../components/Callout";
import { Page } from "../components/Page";
import { Section } from "../components/Section";
import { For } from "../sharing/For";
import { count } from "../wording";
import { FirstRows } from "./FirstRows";
import { HandMatches } from "./HandMatches";
import { asSent, describe, firstMapping, isComplete, isLabel, type Table } from "./mapping";
import { MappingFields } from "./MappingFields";
import { OutcomePreview } from "./OutcomePreview";
import { SheetSelect } from "./SheetSelect";

type OutcomeSet = Schemas["OutcomeSetOut"];

/** A new outcome from the table in the address, or an existing one with its own table or a newer. */
export function OutcomeScreen() {
  const { cohort } = useCohort();
  const { outcomeSetId } = useParams();
  const [params] = useQueryParams<"table" | "sheet">();
  const existing = useSuspenseQuery(outcomeSetsQuery(cohort.id)).data.find(({ id }) => id === outcomeSetId);
  const tableId = params.table ?? existing?.table_id;
  if (!tableId || (outcomeSetId && !existing)) return <NotFound />;

  const sheet = params.sheet ?? (params.table ? null : existing?.mapping.sheet);
  return <OutcomePage tableId={tableId} sheet={sheet} existing={existing} />;
}

function OutcomePage({ tableId, sheet, existing }: { tableId: string; sheet?: string | null; existing?: OutcomeSet }) {
  const { links } = useCohort();
  const { data: table } = useSuspenseQuery(tableQuery(tableId, sheet));
  return (
    <Page
      title={existing?.name ?? "New outcome"}
      subtitle={`From ${table.name}, with ${count(table.rows, "row")}`}
      back={{ to: links.outcomes, label: "Outcomes" }}
      actions={<For role="editor">{table.sheets.length > 1 && <SheetSelect table={table} />}</For>}
    >
      <For role="editor" otherwise={<OutcomeAsItIs table={table} existing={existing} />}>
        <OutcomeForm key={table.sheet} table={table} existing={existing} />
      </For>
    </Page>
  );
}

function OutcomeAsItIs({ table, existing }: { table: Table; existing?: OutcomeSet }) {
  const mapping = asSent(table, firstMapping(table, existing?.mapping));
  return (
    <>
      <FirstRows table={table} mapping={mapping} />
      <Section title="What the columns mean" hint="Only an editor can change this.">
        {describe(mapping)}
      </Section>
    </>
  );
}

function OutcomeForm({ table, existing }: { table: Table; existing?: OutcomeSet }) {
  const { cohort, links } = useCohort();
  const navigate = useNavigate();
  const [mapping, change] = useSetState(firstMapping(table, existing?.mapping));
  const [typedName, setName] = useInputState(existing?.name ?? "");
  const namedBy = mapping.event ?? mapping.time;
  const suggestedName = mapping.label ?? (namedBy ? `Survival (${namedBy})` : "");
  const name = typedName.trim() || suggestedName;
  const source = { table_id: table.id, mapping: asSent(table, mapping) };

  const { slides, featureSets, standing } = useInputs(cohort.id);
  const complete = isComplete(mapping);
  const preview = useQuery({ ...outcomePreviewQuery(cohort.id, source, standing), enabled: complete });
  const saving = useMutation({
    mutationFn: (body: Schemas["OutcomeSetIn"]) =>
      answer(
        existing
          ? api.PUT("/api/v1/outcome-sets/{outcome_set_id}", {
              params: { path: { outcome_set_id: existing.id } },
              body,
            })
          : api.POST("/api/v1/cohorts/{cohort_id}/outcome-sets", { ...inCohort(cohort.id), body }),
      ),
  });

  return (
    <>
      <FirstRows table={table} mapping={source.mapping} />
      <Grid>
        <Grid.Col span={5}>
          <Section title="What the columns mean">
            <Stack>
              <MappingFields table={table} mapping={mapping} onChange={change} problem={preview.error?.message} />
              <TextInput
                label="Name of this outcome"
                description={`Such as “${isLabel(mapping) ? "Subtype" : "Overall survival"}”.`}
                placeholder={suggestedName}
                maxLength={255}
                value={typedName}
                onChange={setName}
              />
              <Callout kind="note">
                {existing && "If the outcomes change, analyses that use them become out of date."}
              </Callout>
              <Button
                disabled={!complete || !preview.isSuccess || preview.isPlaceholderData}
                loading={saving.isPending}
                onClick={() => saving.mutate({ ...source, name }, { onSuccess: () => void navigate(links.outcomes) })}
              >
                Confirm outcome
              </Button>
            </Stack>
          </Section>
        </Grid.Col>
        <Grid.Col span={7}>
          <Stack pos="sticky" top="calc(var(--header-height) + 1rem)">
            <OutcomePreview
              preview={complete ? preview : undefined}
              hasSlides={slides.length + featureSets.length > 0}
              ofLabels={isLabel(mapping)}
            />
            <HandMatches mapping={mapping} onChange={change} preview={complete ? preview.data : undefined} />
          </Stack>
        </Grid.Col>
      </Grid>
    </>
  );
}
