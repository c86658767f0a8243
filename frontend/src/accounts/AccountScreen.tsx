import { Button, Group, PasswordInput, Text } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { notifications } from "@mantine/notifications";
import { useState } from "react";
import { answer, api } from "../api/client";
import { Boundary } from "../components/Boundary";
import { ActionDialog, NameDialog } from "../components/dialogs";
import { Facts } from "../components/Facts";
import { Page } from "../components/Page";
import { Section } from "../components/Section";
import { useMe } from "../session/me";
import { useNewPassword } from "../session/newPassword";
import { roleOf } from "./people";
import { Tokens } from "./Tokens";

const rename = (name: string) => answer(api.PATCH("/api/v1/account", { body: { name } }));

export function AccountScreen() {
  const me = useMe();
  const [changing, setChanging] = useState<"name" | "password">();
  const close = () => setChanging(undefined);
  const ofAccount = {
    "Email address": me.email,
    Role: roleOf(me),
    "Signs in with": me.has_password ? "A password" : "Single sign-on",
  };
  return (
    <Page title="Your account" back={{ to: "/", label: "All cohorts" }}>
      <Section title="You" maw={560}>
        <Facts facts={{ Name: me.name, ...(me.has_accounts ? ofAccount : { "Signs in with": "The printed link" }) }} />
        <Group gap="xs">
          <Button variant="default" onClick={() => setChanging("name")}>
            Change name
          </Button>
          {me.has_password && (
            <Button variant="default" onClick={() => setChanging("password")}>
              Change password
            </Button>
          )}
        </Group>
      </Section>
      <Boundary>
        <Tokens />
      </Boundary>
      {changing === "name" && (
        <NameDialog title="Change name" verb="Save" initial={me.name} action={rename} onClose={close} />
      )}
      {changing === "password" && <PasswordDialog onClose={close} />}
    </Page>
  );
}

function PasswordDialog({ onClose }: { onClose: () => void }) {
  const [current, setCurrent] = useInputState("");
  const [password, passwordFields] = useNewPassword();
  async function change() {
    await answer(api.PUT("/api/v1/account/password", { body: { current, new: password } }));
    notifications.show({ message: "Your password is changed." });
  }
  return (
    <ActionDialog title="Change password" verb="Save" ready={!!current && !!password} action={change} onClose={onClose}>
      <Text size="sm">This signs you out in every other browser. Your API tokens stay.</Text>
      <PasswordInput
        label="Current password"
        autoComplete="current-password"
        value={current}
        onChange={setCurrent}
        data-autofocus
      />
      {passwordFields}
    </ActionDialog>
  );
}
