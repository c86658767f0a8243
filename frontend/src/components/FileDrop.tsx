import { Button, FileButton, Group, Paper, Stack, Text, ThemeIcon } from "@mantine/core";
import { IconUpload } from "@tabler/icons-react";
import type { InputHTMLAttributes, ReactNode } from "react";
import { useDropzone, type FileWithPath } from "react-dropzone";
import { Hint } from "./Section";

const PICKS_FOLDER = { webkitdirectory: "" } as InputHTMLAttributes<HTMLInputElement>;

/** The folders that lead to a dropped or picked file, outermost first. */
export const foldersOf = (file: FileWithPath) =>
  (file.path ?? file.webkitRelativePath)
    .split("/")
    .slice(0, -1)
    .filter((name) => name !== "" && name !== ".");

const isHidden = (file: File) => [...foldersOf(file), file.name].some((name) => name.startsWith("."));

interface Props {
  title: string;
  hint: string;
  onFiles: (files: File[]) => void;
  /** The labels of the buttons that pick files, and a folder. */
  pickFiles?: string;
  pickFolder?: string;
  single?: boolean;
  busy?: boolean;
  /** More buttons. */
  children?: ReactNode;
}

export function FileDrop({ title, hint, onFiles, pickFiles, pickFolder, single, busy, children }: Props) {
  const take = (files: File[]) => onFiles(files.filter((file) => !isHidden(file)));
  const { getRootProps, isDragActive } = useDropzone({ onDrop: take, noClick: true, noKeyboard: true, disabled: busy });
  return (
    <Paper
      {...getRootProps()}
      p="lg"
      bg={isDragActive ? "var(--chosen)" : "var(--surface)"}
      bd={`1.5px dashed ${isDragActive ? "sage" : "var(--mantine-color-default-border)"}`}
    >
      <Group wrap="nowrap">
        <ThemeIcon variant="light" size={44} radius="xl">
          <IconUpload size={22} stroke={1.6} />
        </ThemeIcon>
        <Stack gap={0} flex={1}>
          <Text fw={600}>{title}</Text>
          <Hint>{hint}</Hint>
        </Stack>
        <Group gap="xs" flex="none">
          {pickFiles && <PickButton label={pickFiles} onFiles={take} single={single} loading={busy} />}
          {pickFolder && <PickButton label={pickFolder} onFiles={take} folder loading={busy} />}
          {children}
        </Group>
      </Group>
    </Paper>
  );
}

interface PickProps extends Pick<Props, "onFiles" | "single"> {
  label: string;
  folder?: boolean;
  loading?: boolean;
  size?: string;
}

export function PickButton({ label, onFiles, single, folder, ...button }: PickProps) {
  return (
    <FileButton
      multiple={!single}
      onChange={(picked) => onFiles([picked ?? []].flat())}
      // Emptied first, or picking the same file again would be no change.
      inputProps={{ ...(folder && PICKS_FOLDER), onClick: (event) => (event.currentTarget.value = "") }}
    >
      {(props) => (
        <Button variant="default" {...button} {...props}>
          {label}
        </Button>
      )}
    </FileButton>
  );
}
