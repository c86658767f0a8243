import { ActionIcon, Button, Checkbox, Group, Image, Progress, Stack, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { IconTrash } from "@tabler/icons-react";
import { useSuspenseQuery } from "@tanstack/react-query";
import { answer, api, type Schemas } from "../api/client";
import { conceptsQuery } from "../api/queries";
import { urls } from "../api/urls";
import { useCohort } from "../cohort/useCohort";
import { Callout } from "../components/Callout";
import { DeleteDialog, NameDialog } from "../components/dialogs";
import { FileDrop, PickButton } from "../components/FileDrop";
import { count } from "../wording";
import type { SettingsProps } from "./settings";
import { examplesIn, useAddExamples } from "./useAddExamples";

const SHOWN_IMAGES = 6;

export function ExampleConcepts({ settings, onChange }: SettingsProps) {
  const { cohort } = useCohort();
  const { data: concepts } = useSuspenseQuery(conceptsQuery(cohort.id));
  const [naming, { open, close }] = useDisclosure();

  const setUsed = (id: string, used: boolean) =>
    onChange(({ example_concepts: ids }) => ({
      example_concepts: used ? [...new Set([...ids, id])] : ids.filter((other) => other !== id),
    }));
  const { add, busy, progress, refusals, create } = useAddExamples(cohort.id, (id) => setUsed(id, true));

  return (
    <Stack gap="xs">
      <FileDrop
        title="Concepts from example images"
        hint="Drop a folder with a sub-folder for each concept. An image should show about one patch of tissue."
        pickFolder="Choose a folder"
        busy={busy}
        onFiles={(files) => add(examplesIn(files))}
      >
        <Button variant="default" onClick={open}>
          Name one
        </Button>
      </FileDrop>
      {busy && <Progress aria-label="Adding images" value={100 * progress} />}
      <Callout
        kind="warning"
        title={refusals.length > 1 ? `${count(refusals.length, "file")} were skipped.` : undefined}
      >
        {refusals[0]}
      </Callout>
      {concepts.map((concept) => (
        <ConceptRow
          key={concept.id}
          concept={concept}
          busy={busy}
          used={settings.example_concepts.includes(concept.id)}
          onUsed={(used) => setUsed(concept.id, used)}
          onFiles={(files) => add(files.map((file) => ({ concept: concept.name, file })))}
        />
      ))}
      {naming && (
        <NameDialog
          title="New concept from examples"
          verb="Add"
          placeholder="sarcomatoid change"
          action={create}
          onClose={close}
        />
      )}
    </Stack>
  );
}

interface RowProps {
  concept: Schemas["ConceptOut"];
  used: boolean;
  busy: boolean;
  onUsed: (used: boolean) => void;
  onFiles: (files: File[]) => void;
}

function ConceptRow({ concept: { id, name, images }, used, busy, onUsed, onFiles }: RowProps) {
  const [deleting, { open, close }] = useDisclosure();

  async function remove() {
    await answer(api.DELETE("/api/v1/concepts/{concept_id}", { params: { path: { concept_id: id } } }));
    onUsed(false);
  }

  return (
    <Group role="group" aria-label={name} wrap="nowrap" gap="sm" mih={40}>
      <Checkbox
        flex={1}
        label={name}
        disabled={!images.length}
        checked={used}
        onChange={(event) => onUsed(event.currentTarget.checked)}
      />
      <Group gap={3} wrap="nowrap">
        {images.slice(0, SHOWN_IMAGES).map((image) => (
          <Image key={image} src={urls.exampleImage(id, image)} alt="" w={40} h={40} radius="sm" loading="lazy" />
        ))}
      </Group>
      <Text size="sm" c="dimmed" w={84} ta="right">
        {count(images.length, "image")}
      </Text>
      <PickButton label="Add images" size="xs" loading={busy} onFiles={onFiles} />
      <ActionIcon variant="subtle" color="gray" aria-label={`Delete ${name}`} onClick={open}>
        <IconTrash size={16} />
      </ActionIcon>
      {deleting && (
        <DeleteDialog name={name} action={remove} onClose={close}>
          It goes to the bin, with its example images. To leave it out of this analysis only, untick it.
        </DeleteDialog>
      )}
    </Group>
  );
}
