import { Menu } from "@mantine/core";
import { useState } from "react";
import { Callout } from "../components/Callout";
import { DeleteDialog, NameDialog } from "../components/dialogs";
import { MoreMenu } from "../components/MoreMenu";
import { Section } from "../components/Section";
import { For } from "../sharing/For";
import { cancelUploads, useUploads } from "../uploads/queue";
import { count, number } from "../wording";
import { AddFeatures } from "./AddFeatures";
import { FeatureFiles } from "./FeatureFiles";
import { LayoutFields } from "./LayoutFields";
import { SetEncoder } from "./SetEncoder";
import { changeSet, deleteSet, type FeatureSet } from "./sets";

export function FeatureSetCard({ featureSet }: { featureSet: FeatureSet }) {
  const { id, name, files, problem } = featureSet;
  const uploads = useUploads().filter(({ featureSetId }) => featureSetId === id);
  const [dialog, setDialog] = useState<"rename" | "delete">();
  const close = () => setDialog(undefined);

  function remove() {
    cancelUploads(uploads);
    return deleteSet(id);
  }

  return (
    <Section
      title={name}
      hint={describe(featureSet)}
      actions={
        <For role="editor">
          <MoreMenu of={name}>
            <Menu.Item onClick={() => setDialog("rename")}>Rename</Menu.Item>
            <Menu.Item color="red.8" onClick={() => setDialog("delete")}>
              Delete
            </Menu.Item>
          </MoreMenu>
        </For>
      }
    >
      <Callout kind="problem">{problem}</Callout>
      {files.length > 0 && <SetEncoder featureSet={featureSet} />}
      {files.length > 0 && <FeatureFiles files={files} />}
      <For role="editor">
        <AddFeatures featureSet={featureSet} />
        <LayoutFields featureSet={featureSet} />
      </For>
      {dialog === "rename" && (
        <NameDialog
          title="Rename the features"
          verb="Rename"
          initial={name}
          action={(name) => changeSet(featureSet, { name })}
          onClose={close}
        />
      )}
      {dialog === "delete" && (
        <DeleteDialog name={name} action={remove} onClose={close}>
          SlideSage's copies of these features go to the bin. Files in the server's folders stay there.
        </DeleteDialog>
      )}
    </Section>
  );
}

function describe({ files }: FeatureSet): string | undefined {
  const ready = files.filter(({ status }) => status === "ok");
  if (!ready.length) return undefined;
  const having = (field: "has_coordinates" | "has_slide") => number(ready.filter((file) => file[field]).length);
  const mapped = ready.every((file) => file.has_coordinates && file.has_slide);
  return `${count(ready.length, "file")} ready: ${having("has_coordinates")} with coordinates, and ${having("has_slide")} with a slide of the same name.${mapped ? "" : " Maps and patches need both. Everything else works without them."}`;
}
