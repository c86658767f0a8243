import { Button, Group, TextInput } from "@mantine/core";
import { useDisclosure, useInputState } from "@mantine/hooks";
import { notifications } from "@mantine/notifications";
import { useMutation } from "@tanstack/react-query";
import { Callout } from "../components/Callout";
import { Form } from "../components/Form";
import { Section } from "../components/Section";
import { FolderDialog } from "../folders/FolderDialog";
import { addEncoderFolder, downloadEncoder, type Encoder } from "./encoders";

/** Its row is at the end of a long list, out of sight. */
const announce = ({ title }: Encoder) => notifications.show({ message: `${title} is now in the list of encoders.` });

export function OtherEncoder() {
  const [hubId, setHubId] = useInputState("");
  const [browsing, { open, close }] = useDisclosure();
  const downloading = useMutation({
    mutationFn: () => downloadEncoder(hubId.trim()).then(announce),
    onSuccess: () => setHubId(""),
    meta: { showsOwnError: true },
  });
  return (
    <Section
      title="An encoder that is not listed"
      hint="Any timm, transformers or open_clip model can be used, by its name on Hugging Face or from a folder on the server. Everyone here can then use it."
    >
      <Form onSubmit={() => downloading.mutate()}>
        <Group gap="xs" wrap="nowrap">
          <TextInput
            aria-label="Name on Hugging Face"
            placeholder="owner/name"
            flex={1}
            value={hubId}
            onChange={setHubId}
          />
          <Button type="submit" variant="default" disabled={!hubId.trim()} loading={downloading.isPending}>
            Download
          </Button>
          <Button variant="default" onClick={open}>
            Use a folder
          </Button>
        </Group>
      </Form>
      <Callout kind="problem">{downloading.error?.message}</Callout>
      {browsing && (
        <FolderDialog
          title="An encoder from a folder on the server"
          hint="Open the folder that holds the model's weights, with its config.json or open_clip_config.json. Nothing is copied, so the folder must stay."
          folderVerb="Use this folder"
          action={([path]) => addEncoderFolder(path!, null).then(announce)}
          onClose={close}
        />
      )}
    </Section>
  );
}
