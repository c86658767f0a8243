import { Badge, Button, Group, Menu } from "@mantine/core";
import { useState } from "react";
import { Callout } from "../components/Callout";
import { DeleteDialog, NameDialog } from "../components/dialogs";
import { MoreMenu } from "../components/MoreMenu";
import { Section } from "../components/Section";
import { date, magnification, number } from "../wording";
import { MeaningDialog } from "./MeaningDialog";
import { changeModel, deleteModel, predicts, type Model } from "./trained";

const STATUSES = {
  ok: { color: "sage", children: "Ready" },
  checking: { color: "gray", children: "Checking" },
  needs_meaning: { color: "orange", children: "Needs an answer" },
  refused: { color: "red.8", children: "Refused" },
};

export function ModelCard({ model }: { model: Model }) {
  const [dialog, setDialog] = useState<"meaning" | "rename" | "delete">();
  const close = () => setDialog(undefined);
  return (
    <Section
      title={model.name}
      hint={describe(model)}
      py="md"
      actions={
        <Group gap="xs" flex="none">
          <Badge size="lg" {...STATUSES[model.status]} />
          <MoreMenu of={model.name} small>
            {model.meaning && !model.trained_here && (
              <Menu.Item onClick={() => setDialog("meaning")}>Change what the outputs mean</Menu.Item>
            )}
            <Menu.Item onClick={() => setDialog("rename")}>Rename</Menu.Item>
            <Menu.Item color="red.8" onClick={() => setDialog("delete")}>
              Delete
            </Menu.Item>
          </MoreMenu>
        </Group>
      }
    >
      <Callout kind="problem">{model.problem}</Callout>
      <Callout
        kind="warning"
        action={
          <Button size="xs" onClick={() => setDialog("meaning")}>
            Say what they mean
          </Button>
        }
      >
        {model.status === "needs_meaning" &&
          "The file does not record what the model's outputs mean, so it cannot be used yet."}
      </Callout>
      {dialog === "meaning" && <MeaningDialog model={model} onClose={close} />}
      {dialog === "rename" && (
        <NameDialog
          title="Rename the model"
          verb="Rename"
          initial={model.name}
          action={(name) => changeModel(model, { name })}
          onClose={close}
        />
      )}
      {dialog === "delete" && (
        <DeleteDialog name={model.name} action={() => deleteModel(model.id)} onClose={close}>
          SlideSage's copy goes to the bin. The file or the analysis that it came from stays.
        </DeleteDialog>
      )}
    </Section>
  );
}

const describe = (model: Model) =>
  [
    model.family,
    predicts(model),
    model.encoder
      ? `Reads features of ${model.encoder}`
      : model.dimensions && `Reads features that are ${number(model.dimensions)} wide`,
    model.patch_px && model.magnification && `${model.patch_px} px at ${magnification(model.magnification)}`,
    model.limited_to && `Trained only on ${model.limited_to}`,
    `Added ${date(model.created_at)}`,
  ]
    .filter(Boolean)
    .join(" · ");
