import { Button, Card, Center, Code, PasswordInput, Stack, Text, Title } from "@mantine/core";
import { useInputState, useWindowEvent } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { useEffect } from "react";
import { queryClient } from "../api/queryClient";
import { Brand } from "../app/Brand";
import { Form } from "../components/Form";
import { signIn, signInFromAddress } from "./signIn";

export function SignedOut() {
  const [link, setLink] = useInputState("");
  const signingIn = useMutation({ mutationFn: signIn, meta: { showsOwnError: true } });
  // The link may be pasted into this tab's address bar, which changes only the fragment and loads nothing.
  useWindowEvent("hashchange", () => void signInFromAddress());
  // Or the refusals that led here would be shown again after signing in.
  useEffect(() => queryClient.removeQueries(), []);

  return (
    <Center component="main" h="100vh">
      <title>Sign in · SlideSage</title>
      <Card w={480} p="xl">
        <Form onSubmit={() => signingIn.mutate(link)}>
          <Stack>
            <Brand />
            <Title order={1}>Sign in with your link</Title>
            <Text c="dimmed">
              Open the link that <Code>slidesage serve</Code> printed when it started, or paste it here. If someone else
              runs SlideSage, ask them for it.
            </Text>
            <PasswordInput label="Link or token" value={link} onChange={setLink} error={signingIn.error?.message} />
            <Button type="submit" disabled={!link.trim()} loading={signingIn.isPending}>
              Sign in
            </Button>
          </Stack>
        </Form>
      </Card>
    </Center>
  );
}
