import { Button, Stack, Text, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useLocation } from "react-router";
import { answer, api, type Schemas } from "../api/client";
import { Loading } from "../components/Boundary";
import { Callout } from "../components/Callout";
import { Form } from "../components/Form";
import { Doorway } from "./Doorway";
import { useNewPassword } from "./newPassword";
import { SsoButton } from "./SsoButton";

/** Where an invitation or a reset link leads. */
export function JoinScreen() {
  const secret = useLocation().hash.replace("#invitation=", "");
  const { data: invitation, error } = useQuery({
    queryKey: ["invitation", secret],
    queryFn: () => answer(api.POST("/api/v1/invitation/preview", { body: { secret } })),
    staleTime: "static",
  });
  return (
    <Doorway title={invitation?.name ? "Choose a new password" : "Join SlideSage"}>
      {invitation ? (
        <Accepting key={secret} secret={secret} invitation={invitation} />
      ) : error ? (
        <>
          <Callout kind="problem">{error.message}</Callout>
          <Button component="a" href="/" variant="default">
            Go to sign-in
          </Button>
        </>
      ) : (
        <Loading height={200} />
      )}
    </Doorway>
  );
}

function Accepting({ secret, invitation }: { secret: string; invitation: Schemas["InvitationPreview"] }) {
  const [name, setName] = useInputState(invitation.name ?? "");
  const [password, passwordFields] = useNewPassword();
  const accepting = useMutation({
    mutationFn: () => answer(api.POST("/api/v1/invitation/acceptance", { body: { secret, name, password } })),
    onSuccess: () => location.replace("/"),
    meta: { showsOwnError: true },
  });
  return (
    <>
      {invitation.name && <Text c="dimmed">This signs you out everywhere else, and revokes your API tokens.</Text>}
      <SsoButton page="/" otherwise="or choose a password" />
      <Form onSubmit={accepting.mutate}>
        <Stack>
          <TextInput label="Email address" autoComplete="username" variant="filled" readOnly value={invitation.email} />
          <TextInput
            label="Your name"
            description="As your colleagues will see it."
            autoComplete="name"
            maxLength={255}
            value={name}
            onChange={setName}
          />
          {passwordFields}
          <Callout kind="problem">{accepting.error?.message}</Callout>
          <Button
            type="submit"
            disabled={!name.trim() || !password}
            loading={accepting.isPending || accepting.isSuccess}
          >
            {invitation.name ? "Save and sign in" : "Join"}
          </Button>
        </Stack>
      </Form>
    </>
  );
}
