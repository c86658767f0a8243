import { Badge, Button, Group, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { answer, api } from "../api/client";
import { Callout } from "../components/Callout";
import { Form } from "../components/Form";
import { Section } from "../components/Section";

export function HubToken({ stored }: { stored: boolean }) {
  const [token, setToken] = useInputState("");
  const saving = useMutation({
    mutationFn: () => answer(api.PUT("/api/v1/encoders/token", { body: { token } })),
    onSuccess: () => setToken(""),
    meta: { showsOwnError: true },
  });
  const forgetting = useMutation({ mutationFn: () => answer(api.DELETE("/api/v1/encoders/token")) });
  return (
    <Section
      title="Hugging Face token"
      hint="For a gated encoder, ask for access on its Hugging Face page, then paste a read token here. It is never shown again."
      actions={stored && <Badge>A token is stored</Badge>}
    >
      <Form onSubmit={() => saving.mutate()}>
        <Group gap="xs" wrap="nowrap">
          <TextInput
            type="password"
            aria-label="Token"
            placeholder={stored ? "Paste another to replace it" : "hf_…"}
            autoComplete="off"
            flex={1}
            value={token}
            onChange={setToken}
          />
          <Button type="submit" variant="default" disabled={!token.trim()} loading={saving.isPending}>
            Save
          </Button>
          {stored && (
            <Button variant="default" loading={forgetting.isPending} onClick={() => forgetting.mutate()}>
              Forget it
            </Button>
          )}
        </Group>
      </Form>
      <Callout kind="problem">{saving.error?.message}</Callout>
    </Section>
  );
}
