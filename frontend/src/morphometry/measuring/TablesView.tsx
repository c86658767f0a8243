import { Card, Group, Loader, Menu, Select, Stack } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { IconTable } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { answer, api, rawBody, type Schemas } from "../../api/client";
import { inCohort } from "../../api/queries";
import { Callout } from "../../components/Callout";
import { DeleteDialog } from "../../components/dialogs";
import { FileDrop, foldersOf } from "../../components/FileDrop";
import { MoreMenu } from "../../components/MoreMenu";
import { Notice } from "../../components/Notice";
import { Section } from "../../components/Section";
import { For } from "../../sharing/For";
import { count } from "../../wording";
import { files, useMorphometry } from "../links";
import { ViewButton } from "../parts";
import { useStanding } from "../standing";
import { STATISTICS } from "./useMeasurement";

type Statistic = Schemas["HandcraftedTableIn"]["statistic"];

const DEFINITIONS: Record<string, string> = { standard: "standard definition", lab: "Sarder lab's definition" };

export function TablesView() {
  const { cohort } = useMorphometry();
  const { tables } = useStanding();
  const [statistic, setStatistic] = useState<Statistic>("mean");
  const importing = useMutation({
    async mutationFn(picked: File[]) {
      const first = picked[0]!;
      const name = picked.length > 1 ? (foldersOf(first)[0] ?? `${first.name} and more`) : first.name;
      const { id: table_id } = await answer(
        api.POST("/api/v1/cohorts/{cohort_id}/handcrafted-tables", {
          ...inCohort(cohort.id),
          body: { name, statistic },
        }),
      );
      for (const file of picked) {
        // The lab's workbooks name their slide only by their folder.
        const query = {
          name: [...foldersOf(file).slice(-1), file.name].join("/"),
          more_follow: file !== picked.at(-1),
        };
        const params = { path: { table_id }, query };
        await answer(api.POST("/api/v1/handcrafted-tables/{table_id}/files", { params, ...rawBody(file) }));
      }
    },
  });
  return (
    <Stack>
      <For
        role="editor"
        otherwise={
          !tables.length && (
            <Card>
              <Notice
                icon={IconTable}
                title="No imported tables"
                text="An editor can add features that were measured elsewhere."
              />
            </Card>
          )
        }
      >
        <FileDrop
          title="Drop features that were measured elsewhere"
          hint="CSV or Excel: one table with a row for each slide or patient, or any number with a row for each structure. A column called “slide” or “patient” says whose each row is."
          pickFiles="Choose tables"
          pickFolder="Choose a folder"
          busy={importing.isPending}
          onFiles={(picked) => picked.length && importing.mutate(picked)}
        />
        <Select
          label="Where a slide has several rows, take their"
          w={320}
          data={STATISTICS}
          value={statistic}
          onChange={(value) => setStatistic(value as Statistic)}
        />
      </For>
      {tables.toReversed().map((table) => (
        <TableCard key={table.id} table={table} sending={importing.isPending} />
      ))}
    </Stack>
  );
}

function TableCard({ table, sending }: { table: Schemas["HandcraftedTableOut"]; sending: boolean }) {
  const { id, name, status, rows, features, definition } = table;
  const [deleting, { open, close }] = useDisclosure();
  const remove = () =>
    answer(api.DELETE("/api/v1/handcrafted-tables/{table_id}", { params: { path: { table_id: id } } }));
  const size = [rows && count(rows, "row"), features && count(features, "feature"), DEFINITIONS[definition ?? ""]];
  return (
    <Section
      title={name}
      hint={size.filter(Boolean).join(" · ")}
      actions={
        <Group gap="xs" flex="none">
          {status === "checking" && <Loader size="sm" aria-label="Reading" />}
          {status === "ok" && <ViewButton to="fusions">Next: a fusion study</ViewButton>}
          <MoreMenu of={name}>
            <Menu.Item component="a" href={files.table(id)} download disabled={status !== "ok"}>
              Download as it was understood
            </Menu.Item>
            <For role="editor">
              <Menu.Item color="red.8" onClick={open}>
                Delete
              </Menu.Item>
            </For>
          </MoreMenu>
        </Group>
      }
    >
      <Callout kind="problem">
        {status === "empty" && !sending ? "Not all its files arrived. Delete it, and add them again." : table.problem}
      </Callout>
      <Callout kind="note">{table.notes.join(" ")}</Callout>
      {deleting && (
        <DeleteDialog name={name} action={remove} onClose={close}>
          It goes to the bin, with its uploaded files.
        </DeleteDialog>
      )}
    </Section>
  );
}
