import { Badge, Button, Group, Menu, Stack } from "@mantine/core";
import { useMutation, useSuspenseQuery } from "@tanstack/react-query";
import { useState } from "react";
import { answer, api, rawBody } from "../api/client";
import { dictionariesQuery } from "../api/queries";
import { urls } from "../api/urls";
import { DeleteDialog } from "../components/dialogs";
import { FileDrop } from "../components/FileDrop";
import { MoreMenu } from "../components/MoreMenu";
import { Section } from "../components/Section";
import { count } from "../wording";
import { titleOf, type Dictionary, type Lists } from "./dictionaries";
import { DictionaryDialog } from "./DictionaryDialog";

const importFile = (file: File) =>
  answer(api.POST("/api/v1/dictionaries/import", { params: { query: { name: file.name } }, ...rawBody(file) }));

const remove = (dictionary_id: string) =>
  answer(api.DELETE("/api/v1/dictionaries/{dictionary_id}", { params: { path: { dictionary_id } } }));

export function DictionariesTab() {
  const { data: dictionaries } = useSuspenseQuery(dictionariesQuery);
  const importing = useMutation({ mutationFn: importFile });
  const [editing, setEditing] = useState<Lists & { name?: string }>();
  const [deleting, setDeleting] = useState<Dictionary>();
  return (
    <Stack>
      <FileDrop
        title="Import a dictionary"
        hint="One that was exported here, or a text file with a term on each line."
        pickFiles="Choose a file"
        busy={importing.isPending}
        onFiles={(files) => files.forEach((file) => importing.mutate(file))}
      >
        <Button variant="default" onClick={() => setEditing({ terms: [], templates: dictionaries[0]!.templates })}>
          Write one
        </Button>
      </FileDrop>
      {dictionaries.map((one) => (
        <Section
          key={one.id}
          title={titleOf(one)}
          hint={`${count(one.terms.length, "term")}: ${one.terms.join(", ")}.`}
          actions={
            <Group gap="xs" flex="none">
              {!one.curated_by_pathologist && <Badge color="orange">Not curated by a pathologist</Badge>}
              <MoreMenu of={titleOf(one)} small>
                <Menu.Item onClick={() => setEditing({ ...one, name: one.shipped ? "" : one.name })}>
                  {one.shipped ? "Edit a copy" : "Edit, as a new version"}
                </Menu.Item>
                <Menu.Item component="a" href={urls.dictionary(one.id)} download>
                  Export
                </Menu.Item>
                <Menu.Item color="red.8" disabled={one.shipped} onClick={() => setDeleting(one)}>
                  Delete
                </Menu.Item>
              </MoreMenu>
            </Group>
          }
        />
      ))}
      {editing && <DictionaryDialog initial={editing} onClose={() => setEditing(undefined)} />}
      {deleting && (
        <DeleteDialog
          name={titleOf(deleting)}
          action={() => remove(deleting.id)}
          onClose={() => setDeleting(undefined)}
        >
          Only this version goes to the bin. Analyses that used it keep their terms.
        </DeleteDialog>
      )}
    </Stack>
  );
}
