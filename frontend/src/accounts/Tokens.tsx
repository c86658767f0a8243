import { Button, Select, Table, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { IconKey } from "@tabler/icons-react";
import { useSuspenseQuery } from "@tanstack/react-query";
import { useState } from "react";
import { answer, api, type Schemas } from "../api/client";
import { ActionDialog, DeleteDialog } from "../components/dialogs";
import { Notice } from "../components/Notice";
import { Section } from "../components/Section";
import { date } from "../wording";
import { dateOrNever, Expiry, Listing } from "./Listing";
import { SecretDialog } from "./SecretDialog";

const LIVES = [
  { value: "30", label: "After 30 days" },
  { value: "90", label: "After 90 days" },
  { value: "365", label: "After a year" },
  { value: "never", label: "Never" },
];

const revoke = (token_id: string) =>
  answer(api.DELETE("/api/v1/account/tokens/{token_id}", { params: { path: { token_id } } }));

export function Tokens() {
  const { data: tokens } = useSuspenseQuery({
    queryKey: ["tokens"],
    queryFn: () => answer(api.GET("/api/v1/account/tokens")),
  });
  const [making, setMaking] = useState(false);
  const [made, setMade] = useState<Schemas["NewToken"]>();
  const [revoking, setRevoking] = useState<Schemas["TokenOut"]>();
  return (
    <Section
      title="API tokens"
      hint="A token lets a program act as you. Make one for each program, so that each can be revoked alone."
      actions={<Button onClick={() => setMaking(true)}>New token</Button>}
    >
      {tokens.length ? (
        <Listing columns={{ Name: "40%", Made: "16%", "Last used": "16%", Expires: "16%" }}>
          {tokens.map((token) => (
            <Table.Tr key={token.id}>
              <Table.Td>{token.name}</Table.Td>
              <Table.Td>{date(token.created_at)}</Table.Td>
              <Table.Td>{dateOrNever(token.last_used_at)}</Table.Td>
              <Table.Td>
                <Expiry at={token.expires_at} />
              </Table.Td>
              <Table.Td ta="right">
                <Button
                  variant="default"
                  size="xs"
                  aria-label={`Revoke ${token.name}`}
                  onClick={() => setRevoking(token)}
                >
                  Revoke
                </Button>
              </Table.Td>
            </Table.Tr>
          ))}
        </Listing>
      ) : (
        <Notice icon={IconKey} title="No tokens" text="You need one only for scripts and other programs." />
      )}
      {making && <NewTokenDialog onMade={setMade} onClose={() => setMaking(false)} />}
      {made && !making && (
        <SecretDialog
          title={`Your token “${made.name}”`}
          label="Token"
          secret={made.token}
          onClose={() => setMade(undefined)}
        >
          Whoever has it can do all that you can, so keep it like a password.
        </SecretDialog>
      )}
      {revoking && (
        <DeleteDialog
          verb="Revoke"
          name={revoking.name}
          action={() => revoke(revoking.id)}
          onClose={() => setRevoking(undefined)}
        >
          Programs that use it are refused from now on.
        </DeleteDialog>
      )}
    </Section>
  );
}

function NewTokenDialog({ onMade, onClose }: { onMade: (made: Schemas["NewToken"]) => void; onClose: () => void }) {
  const [name, setName] = useInputState("");
  const [life, setLife] = useState<string | null>("90");
  const make = () =>
    answer(api.POST("/api/v1/account/tokens", { body: { name, days: Number(life) || null } })).then(onMade);
  return (
    <ActionDialog title="New token" verb="Make the token" ready={!!name.trim()} action={make} onClose={onClose}>
      <TextInput
        label="Name"
        placeholder="What will use it"
        maxLength={255}
        value={name}
        onChange={setName}
        data-autofocus
      />
      <Select label="Expires" data={LIVES} value={life} onChange={setLife} />
    </ActionDialog>
  );
}
