import { ActionIcon, Checkbox, Code, Group, NavLink, Paper, Text } from "@mantine/core";
import { IconArrowUp, IconFolder, IconFolderOff } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import type { Schemas } from "../api/client";
import { folderQuery, type FileKind } from "../api/queries";
import { Loading } from "../components/Boundary";
import { Callout } from "../components/Callout";
import { ActionDialog } from "../components/dialogs";
import { Notice } from "../components/Notice";
import { Paged } from "../components/Paged";
import { Hint } from "../components/Section";
import { bytes, count } from "../wording";

interface Props {
  title: string;
  hint: ReactNode;
  /** The files to list. Without it, only a folder can be chosen. */
  kind?: FileKind;
  /** What one of them is called. */
  noun?: string;
  folderVerb?: string;
  /** In place of "Add 3 files". */
  tickedVerb?: string;
  /** Gets the ticked files or, where there are none, the open folder. */
  action: (paths: string[]) => Promise<unknown>;
  onClose: () => void;
}

export function FolderDialog({
  hint,
  kind,
  noun = "file",
  folderVerb = "Add all in this folder",
  tickedVerb,
  action,
  ...dialog
}: Props) {
  const [trail, setTrail] = useState<string[]>([]);
  const [ticked, setTicked] = useState<string[]>([]);
  const folder = trail.at(-1);
  const listing = useQuery(folderQuery(kind, folder));
  const paths = ticked.length ? ticked : trail.slice(-1);

  function go(to: string[]) {
    setTrail(to);
    setTicked([]);
  }

  return (
    <ActionDialog
      {...dialog}
      size="xl"
      verb={ticked.length ? (tickedVerb ?? `Add ${count(ticked.length, noun)}`) : folderVerb}
      ready={paths.length > 0}
      action={() => action(paths)}
    >
      <Hint>{hint}</Hint>
      <Group gap="xs" wrap="nowrap">
        <ActionIcon
          variant="default"
          aria-label="Up one folder"
          disabled={!folder}
          onClick={() => go(trail.slice(0, -1))}
        >
          <IconArrowUp size={16} />
        </ActionIcon>
        <Text size="sm" fw={600} miw={0}>
          {folder ?? "Folders that SlideSage may read"}
        </Text>
      </Group>
      <Paper key={folder} withBorder h={340} p="xs" style={{ overflowY: "auto" }}>
        {listing.isPending && <Loading height="100%" />}
        <Callout kind="problem">{listing.error?.message}</Callout>
        {listing.data && (
          <Checkbox.Group value={ticked} onChange={setTicked}>
            <Entries
              listing={kind ? listing.data : { ...listing.data, files: [] }}
              onOpen={(path) => go([...trail, path])}
            />
          </Checkbox.Group>
        )}
      </Paper>
    </ActionDialog>
  );
}

function Entries({ listing, onOpen }: { listing: Schemas["Listing"]; onOpen: (path: string) => void }) {
  const entries = [...listing.folders, ...listing.files];
  if (!entries.length) {
    return listing.path ? (
      <Notice icon={IconFolderOff} title="Nothing to list in this folder" height={300} />
    ) : (
      <NoFolders />
    );
  }
  return (
    <Paged items={entries} size={200}>
      {(shown) =>
        shown.map(({ name, path, size_bytes }) =>
          size_bytes === null ? (
            <NavLink
              key={path}
              component="button"
              type="button"
              label={name}
              py={6}
              leftSection={<IconFolder size={20} stroke={1.6} />}
              onClick={() => onOpen(path)}
            />
          ) : (
            <Group key={path} justify="space-between" wrap="nowrap" px="sm" py={6}>
              <Checkbox value={path} label={name} />
              <Hint>{bytes(size_bytes)}</Hint>
            </Group>
          ),
        )
      }
    </Paged>
  );
}

function NoFolders() {
  const text = (
    <>
      SlideSage reads only the folders that it was given. Start it with <Code>slidesage serve --slides FOLDER</Code>, or
      name the folders in <Code>SLIDESAGE_SLIDE_FOLDERS</Code>. If someone else runs it, ask them to.
    </>
  );
  return <Notice icon={IconFolderOff} title="No folder has been opened to SlideSage" text={text} height={300} />;
}
