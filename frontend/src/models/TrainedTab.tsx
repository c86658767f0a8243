import { Button, Card, Code, List, Stack } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { IconBox } from "@tabler/icons-react";
import { useMutation, useSuspenseQuery } from "@tanstack/react-query";
import { modelsQuery } from "../api/queries";
import { Callout } from "../components/Callout";
import { FileDrop } from "../components/FileDrop";
import { Notice } from "../components/Notice";
import { Section } from "../components/Section";
import { FolderDialog } from "../folders/FolderDialog";
import { ModelCard } from "./ModelCard";
import { importModel, uploadModel } from "./trained";

export function TrainedTab() {
  const { data: models } = useSuspenseQuery(modelsQuery);
  const [browsing, { open, close }] = useDisclosure();
  const uploading = useMutation({
    mutationFn: (files: File[]) => Promise.all(files.map(uploadModel)),
    meta: { showsOwnError: true },
  });
  return (
    <Stack>
      <FileDrop
        title="Drop a trained model here"
        hint="A .zip from SlideSage, or a .safetensors checkpoint of CLAM, MCAT, PORPOISE, MIL-Lab or TRIDENT. Add .pt checkpoints from the server."
        pickFiles="Choose a model"
        busy={uploading.isPending}
        onFiles={uploading.mutate}
      >
        <Button variant="default" onClick={open}>
          Add from the server
        </Button>
      </FileDrop>
      <Callout kind="problem">{uploading.error?.message}</Callout>
      {models.toReversed().map((model) => (
        <ModelCard key={model.id} model={model} />
      ))}
      {!models.length && (
        <Card>
          <Notice
            icon={IconBox}
            title="No trained models yet"
            text="Add one from elsewhere, or press “Keep this model” on a finished analysis. It can then be applied to any cohort, or to a single slide, and explained."
          />
        </Card>
      )}
      <Section
        title="Any other kind of model"
        hint="SlideSage can explain any model from its outputs. Import the very features that it read into the cohort, and add a folder or a .zip here that holds:"
      >
        <List size="sm" spacing={6}>
          <List.Item>
            <Code>predictions.csv</Code>: a row for each patient, with the id first and then the prediction. For
            classes, these are probabilities. A <Code>fold</Code> column is optional.
          </List.Item>
          <List.Item>
            <Code>attention/SLIDE.npy</Code>: for each slide, a weight for each patch, in the order of its features. If
            they are from before the softmax, the folder is called <Code>attention-logits</Code>.
          </List.Item>
        </List>
      </Section>
      {browsing && (
        <FolderDialog
          title="Add a trained model from the server"
          hint="Tick a checkpoint or a .zip, or open a folder of predictions and attention."
          kind="models"
          noun="model"
          folderVerb="Add this folder"
          action={(paths) => Promise.all(paths.map(importModel))}
          onClose={close}
        />
      )}
    </Stack>
  );
}
