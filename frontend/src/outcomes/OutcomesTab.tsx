import { Button, Card, Group, Stack, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { IconTable } from "@tabler/icons-react";
import { useSuspenseQueries } from "@tanstack/react-query";
import { Link } from "react-router";
import { answer, api, type Schemas } from "../api/client";
import { outcomeSetsQuery, tablesQuery } from "../api/queries";
import { useCohort } from "../cohort/useCohort";
import { Callout } from "../components/Callout";
import { DeleteDialog } from "../components/dialogs";
import { FileDrop, PickButton } from "../components/FileDrop";
import { Notice } from "../components/Notice";
import { Hint, Section } from "../components/Section";
import { For } from "../sharing/For";
import { describe } from "./mapping";
import { useUploadTable } from "./useUploadTable";

export function OutcomesTab() {
  const { cohort, links } = useCohort();
  const [{ data: tables }, { data: outcomeSets }] = useSuspenseQueries({
    queries: [tablesQuery(cohort.id), outcomeSetsQuery(cohort.id)],
  });
  const { upload, isPending, problem } = useUploadTable(cohort.id, links.newOutcome);
  return (
    <Stack>
      <For role="editor">
        <FileDrop
          title="Drop a follow-up table here"
          hint="CSV, TSV or Excel. You say what its columns mean next."
          pickFiles="Choose a table"
          single
          busy={isPending}
          onFiles={upload}
        />
      </For>
      <Callout kind="problem">{problem}</Callout>
      {tables.toReversed().map((table) => (
        <TableCard
          key={table.id}
          table={table}
          outcomeSets={outcomeSets.filter(({ table_id }) => table_id === table.id)}
        />
      ))}
      {!tables.length && (
        <Card>
          <Notice
            icon={IconTable}
            title="No outcomes yet"
            text="For survival, the table needs the patient, the time to the event or to the last follow-up, and whether the event happened. To predict a class, it needs the patient and a label. A model that is already trained can be applied without outcomes."
          />
        </Card>
      )}
    </Stack>
  );
}

function TableCard({ table, outcomeSets }: { table: Schemas["TableOut"]; outcomeSets: Schemas["OutcomeSetOut"][] }) {
  const { links } = useCohort();
  const used = outcomeSets.length > 0;
  const remove = () => answer(api.DELETE("/api/v1/tables/{table_id}", { params: { path: { table_id: table.id } } }));
  return (
    <Section
      title={table.name}
      hint={!used && "No outcome comes from this table."}
      actions={
        <For role="editor">
          <Group gap="xs" flex="none">
            <Button component={Link} to={links.newOutcome(table.id)} size="xs" variant="light">
              {used ? "Another outcome from this table" : "Choose its columns"}
            </Button>
            {!used && <DeleteButton name={table.name} action={remove} loss="The uploaded table goes to the bin." />}
          </Group>
        </For>
      }
    >
      {outcomeSets.map((outcomeSet) => (
        <OutcomeRow key={outcomeSet.id} outcomeSet={outcomeSet} />
      ))}
    </Section>
  );
}

function OutcomeRow({ outcomeSet: { id, name, mapping } }: { outcomeSet: Schemas["OutcomeSetOut"] }) {
  const { cohort, links } = useCohort();
  const { upload, isPending, problem } = useUploadTable(cohort.id, (table) => links.outcome(id, table));
  const remove = () =>
    answer(api.DELETE("/api/v1/outcome-sets/{outcome_set_id}", { params: { path: { outcome_set_id: id } } }));
  return (
    <>
      <Group justify="space-between" wrap="nowrap" pt="sm" style={{ borderTop: "var(--hairline)" }}>
        <Stack gap={0} miw={0}>
          <Text fw={500}>{name}</Text>
          <Hint>{describe(mapping)}</Hint>
        </Stack>
        <Group gap="xs" flex="none">
          <Button component={Link} to={links.outcome(id)} size="xs" variant="default">
            Review
          </Button>
          <For role="editor">
            <PickButton label="Replace with a newer table" size="xs" single loading={isPending} onFiles={upload} />
            <DeleteButton name={name} action={remove} loss="It goes to the bin. The table that it comes from stays." />
          </For>
        </Group>
      </Group>
      <Callout kind="problem">{problem}</Callout>
    </>
  );
}

function DeleteButton({ name, action, loss }: { name: string; action: () => Promise<unknown>; loss: string }) {
  const [asking, { open, close }] = useDisclosure();
  return (
    <>
      <Button size="xs" variant="default" aria-label={`Delete ${name}`} onClick={open}>
        Delete
      </Button>
      {asking && (
        <DeleteDialog name={name} action={action} onClose={close}>
          {loss}
        </DeleteDialog>
      )}
    </>
  );
}
