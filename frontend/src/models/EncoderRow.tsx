import { Badge, Button, Group, Progress, Stack, Table, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { IconCheck } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { Callout } from "../components/Callout";
import { FolderDialog } from "../folders/FolderDialog";
import { useMe } from "../session/me";
import { bytes, duration, number, percent } from "../wording";
import { EncoderBadges } from "./EncoderBadges";
import { addEncoderFolder, cancelDownload, downloadEncoder, isInstalling, type Encoder } from "./encoders";

export function EncoderRow({ encoder, recommended }: { encoder: Encoder; recommended: boolean }) {
  const { name, title, installation, patches_per_second: speed } = encoder;
  const [browsing, { open, close }] = useDisclosure();
  const downloading = useMutation({ mutationFn: () => downloadEncoder(name), meta: { showsOwnError: true } });
  const { is_admin } = useMe();
  const installing = isInstalling(encoder);
  const problem = !installing && !downloading.isPending && (downloading.error?.message ?? installation?.error);

  async function addFolder([path]: string[]) {
    await addEncoderFolder(path!, name);
    downloading.reset();
  }

  return (
    <>
      <Table.Tr style={problem ? { borderBottom: 0 } : undefined}>
        <Table.Td>
          <Group gap={6}>
            <Text size="sm" fw={600} mr={2}>
              {title}
            </Text>
            <EncoderBadges encoder={encoder} />
            {recommended && <Badge variant="filled">Recommended</Badge>}
          </Group>
        </Table.Td>
        <Table.Td>{encoder.licence ?? "Not stated"}</Table.Td>
        <Table.Td>{encoder.gated === null ? "–" : encoder.gated ? "Gated" : "Open"}</Table.Td>
        <Table.Td>{encoder.download_mb ? bytes(encoder.download_mb * 1e6) : "–"}</Table.Td>
        <Table.Td>
          {speed ? `${number(speed, speed < 1 ? 2 : speed < 10 ? 1 : 0)} patches/s` : "Not known yet"}
        </Table.Td>
        <Table.Td h={48}>
          {installing && installation ? (
            <Installing encoder={encoder} installation={installation} />
          ) : encoder.installed && !problem ? (
            <Badge size="lg" leftSection={<IconCheck size={14} />}>
              Installed
            </Badge>
          ) : (
            <Group gap="xs">
              <Button
                size="xs"
                variant="light"
                aria-label={`Download ${title}`}
                loading={downloading.isPending}
                onClick={() => downloading.mutate()}
              >
                Download
              </Button>
              {encoder.hub_id && is_admin && (
                <Button size="xs" variant="default" aria-label={`Use a folder for ${title}`} onClick={open}>
                  Use a folder
                </Button>
              )}
            </Group>
          )}
          {browsing && (
            <FolderDialog
              title={`${title} from a folder on the server`}
              hint={`For a machine without the internet. Fetch the files of ${encoder.hub_id} on Hugging Face elsewhere, and open the folder that holds them. It needs: ${encoder.files.join(", ")}. Nothing is copied, so the folder must stay.`}
              folderVerb="Use this folder"
              action={addFolder}
              onClose={close}
            />
          )}
        </Table.Td>
      </Table.Tr>
      {problem && (
        <Table.Tr>
          <Table.Td colSpan={6} pt={0}>
            <Callout kind="problem">{problem}</Callout>
          </Table.Td>
        </Table.Tr>
      )}
    </>
  );
}

function Installing({
  encoder,
  installation,
}: {
  encoder: Encoder;
  installation: NonNullable<Encoder["installation"]>;
}) {
  const { state, progress, seconds_left, can_cancel } = installation;
  const cancelling = useMutation({ mutationFn: () => cancelDownload(encoder.name) });
  const running = encoder.installed
    ? "Checking it"
    : `${percent(progress)}${seconds_left ? ` · ${duration(seconds_left)} left` : ""}`;
  return (
    <Group gap="xs" wrap="nowrap">
      <Stack gap={2} flex={1}>
        <Progress aria-label={`Downloading ${encoder.title}`} value={100 * progress} transitionDuration={800} />
        <Text size="xs" c="dimmed">
          {state === "queued" ? "Waiting its turn" : running}
        </Text>
      </Stack>
      {can_cancel && (
        <Button size="xs" variant="default" loading={cancelling.isPending} onClick={() => cancelling.mutate()}>
          Cancel
        </Button>
      )}
    </Group>
  );
}
