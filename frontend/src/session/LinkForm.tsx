import { Button, Code, PasswordInput, Stack, Text } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { Form } from "../components/Form";
import { resume } from "./ending";
import { signIn } from "./signIn";

export function LinkForm() {
  const [link, setLink] = useInputState("");
  const signingIn = useMutation({ mutationFn: () => signIn(link).then(resume), meta: { showsOwnError: true } });
  return (
    <Form onSubmit={signingIn.mutate}>
      <Stack>
        <Text c="dimmed">
          Open the link that <Code>slidesage serve</Code> printed when it started, or paste it here.
        </Text>
        <PasswordInput label="Link or token" value={link} onChange={setLink} error={signingIn.error?.message} />
        <Button type="submit" disabled={!link.trim()} loading={signingIn.isPending}>
          Sign in
        </Button>
      </Stack>
    </Form>
  );
}
