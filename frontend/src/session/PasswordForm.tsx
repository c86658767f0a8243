import { Button, PasswordInput, Stack, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { answer, api } from "../api/client";
import { Callout } from "../components/Callout";
import { Form } from "../components/Form";
import { Hint } from "../components/Section";
import { resume } from "./ending";

export function PasswordForm() {
  const [email, setEmail] = useInputState("");
  const [password, setPassword] = useInputState("");
  const signingIn = useMutation({
    mutationFn: () => answer(api.POST("/api/v1/session/password", { body: { email, password } })).then(resume),
    meta: { showsOwnError: true },
  });
  return (
    <Form onSubmit={signingIn.mutate}>
      <Stack>
        <TextInput
          label="Email address"
          type="email"
          autoComplete="username"
          required
          withAsterisk={false}
          value={email}
          onChange={setEmail}
        />
        <PasswordInput
          label="Password"
          autoComplete="current-password"
          required
          withAsterisk={false}
          value={password}
          onChange={setPassword}
        />
        <Callout kind="problem">{signingIn.error?.message}</Callout>
        <Button type="submit" loading={signingIn.isPending}>
          Sign in
        </Button>
        <Hint>No account, or a forgotten password? An administrator of this server can give you a link.</Hint>
      </Stack>
    </Form>
  );
}
