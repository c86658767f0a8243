import { Anchor, Group, Loader, Menu, NumberInput, Table, Text } from "@mantine/core";
import { useState } from "react";
import { Link } from "react-router";
import { answer, api, type Schemas } from "../../api/client";
import { ActionDialog, DeleteDialog } from "../../components/dialogs";
import { MoreMenu } from "../../components/MoreMenu";
import { Paged } from "../../components/Paged";
import { Section } from "../../components/Section";
import { For } from "../../sharing/For";
import { count } from "../../wording";
import { useMorphometry } from "../links";
import { Rows } from "../rows";

type OutlineFile = Schemas["OutlineFileOut"];

const urgency = ({ problem, fitted }: OutlineFile) => (problem ? 2 : fitted?.notes.length ? 1 : 0);
const inFile = (file_id: string) => ({ params: { path: { file_id } } });

export function OutlineFiles({ files }: { files: OutlineFile[] }) {
  const having = (test: (file: OutlineFile) => unknown, what: string) =>
    files.some(test) && `${files.filter(test).length} ${what}`;
  const standing = [
    having(({ fitted }) => fitted, "ready"),
    having(({ checking }) => checking, "being checked"),
    having(({ problem }) => problem, "not usable"),
    having((file) => urgency(file) === 1, "with repairs or warnings"),
  ];
  return (
    <Section title="Files" hint={standing.filter(Boolean).join(" · ")}>
      <Paged items={files.toSorted((a, b) => urgency(b) - urgency(a))} size={15}>
        {(shown) => (
          <Rows headings={{ File: 260, Slide: 200, Outlines: null, "": 40 }}>
            {shown.map((file) => (
              <FileRow key={file.id} file={file} />
            ))}
          </Rows>
        )}
      </Paged>
    </Section>
  );
}

function FileRow({ file }: { file: OutlineFile }) {
  const { links } = useMorphometry();
  const [dialog, setDialog] = useState<"scale" | "remove">();
  const close = () => setDialog(undefined);
  const { name, fitted, slide_id } = file;
  return (
    <Table.Tr>
      <Table.Td>
        {name}
        <Text size="xs" c="dimmed">
          {file.format}
          {file.scale !== 1 && `, scaled by ${file.scale}`}
        </Text>
      </Table.Td>
      <Table.Td>
        {fitted && slide_id ? (
          <Anchor component={Link} to={links.outlines(slide_id)} size="sm">
            {file.slide}
          </Anchor>
        ) : (
          file.slide
        )}
      </Table.Td>
      <Table.Td>
        {file.checking && (
          <Group gap="xs" c="dimmed">
            <Loader size={14} /> Checking
          </Group>
        )}
        <Text size="sm" c="red">
          {file.problem}
        </Text>
        {fitted && <Found outlines={fitted} />}
      </Table.Td>
      <Table.Td>
        <For role="editor">
          <MoreMenu of={name} small>
            <Menu.Item onClick={() => setDialog("scale")}>Scale the outlines</Menu.Item>
            <Menu.Item color="red.8" onClick={() => setDialog("remove")}>
              Remove
            </Menu.Item>
          </MoreMenu>
        </For>
        {dialog === "scale" && <ScaleDialog file={file} onClose={close} />}
        {dialog === "remove" && (
          <DeleteDialog
            name={name}
            verb="Remove"
            action={() => answer(api.DELETE("/api/v1/outline-files/{file_id}", inFile(file.id)))}
            onClose={close}
          >
            Its outlines go to the bin. A file that was added from the server stays in its folder.
          </DeleteDialog>
        )}
      </Table.Td>
    </Table.Tr>
  );
}

function Found({ outlines: { counts, complete_regions, predicted, notes } }: { outlines: Schemas["SlideOutlines"] }) {
  const structures = Object.values(counts).reduce((sum, own) => sum + own, 0);
  return (
    <>
      {count(structures, "structure")}
      {predicted > 0 && `, of which ${predicted} predicted`}
      {complete_regions > 0 && ` · ${count(complete_regions, "complete region")}`}
      <Text size="sm" c="orange">
        {notes.join(" ")}
      </Text>
    </>
  );
}

function ScaleDialog({ file, onClose }: { file: OutlineFile; onClose: () => void }) {
  const [scale, setScale] = useState<string | number>(file.scale);
  const body = { scale: Number(scale) };
  return (
    <ActionDialog
      title={`Scale the outlines of “${file.name}”`}
      verb="Save"
      ready={body.scale > 0}
      action={() => answer(api.PUT("/api/v1/outline-files/{file_id}/scale", { ...inFile(file.id), body }))}
      onClose={onClose}
    >
      <NumberInput
        label="Multiply their coordinates by"
        description="For outlines that were drawn on a 40× scan of a slide that is here at 20×, this is 0.5."
        min={0}
        hideControls
        value={scale}
        onChange={setScale}
        data-autofocus
      />
    </ActionDialog>
  );
}
