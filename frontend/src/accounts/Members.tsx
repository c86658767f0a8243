import { Badge, Menu, Table, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { useNavigate } from "react-router";
import { useQueryParams } from "../app/address";
import { DeleteDialog } from "../components/dialogs";
import { MoreMenu } from "../components/MoreMenu";
import { matches, SearchInput } from "../components/SearchInput";
import { Hint, Section } from "../components/Section";
import { useMe } from "../session/me";
import { HandOverDialog } from "../sharing/HandOverDialog";
import { dateOrNever, Listing } from "./Listing";
import { changePerson, makeResetLink, roleOf, type MadeLink, type Person } from "./people";

export function Members({ people, onLink }: { people: Person[]; onLink: (made: MadeLink) => void }) {
  const [{ search = "" }, change] = useQueryParams<"search">();
  const shown = people.filter(({ name, email }) => matches(`${name} ${email}`, search));
  return (
    <Section
      title="Accounts"
      actions={<SearchInput label="Find a person" initial={search} onSearch={(search) => change({ search })} />}
    >
      <Listing columns={{ Name: "28%", "Email address": "32%", Role: "18%", "Last signed in": "16%" }}>
        {shown.map((person) => (
          <Member key={person.id} person={person} onLink={onLink} />
        ))}
      </Listing>
      {!shown.length && <Hint>Nobody matches.</Hint>}
    </Section>
  );
}

function Member({ person, onLink }: { person: Person; onLink: (made: MadeLink) => void }) {
  const isMe = useMe().id === person.id;
  const navigate = useNavigate();
  const [confirming, setConfirming] = useState(false);
  const [handingOver, setHandingOver] = useState(false);
  const { mutate: act } = useMutation({ mutationFn: (action: () => Promise<unknown>) => action() });
  // One's own row offers only stepping down, after which this page is no longer open to one.
  const confirmed = () =>
    isMe
      ? changePerson(person.id, { is_admin: false }).then(() => navigate("/"))
      : changePerson(person.id, { disabled: true });
  return (
    <Table.Tr>
      <Table.Td>
        {person.name}
        {isMe && (
          <Text span inherit c="dimmed">
            {" (you)"}
          </Text>
        )}
      </Table.Td>
      <Table.Td>{person.email}</Table.Td>
      <Table.Td>{person.disabled_at ? <Badge color="gray">Disabled</Badge> : roleOf(person)}</Table.Td>
      <Table.Td>{dateOrNever(person.signed_in_at)}</Table.Td>
      <Table.Td ta="right">
        <MoreMenu of={person.email} small>
          {isMe ? (
            <Menu.Item onClick={() => setConfirming(true)}>Make a member</Menu.Item>
          ) : person.disabled_at ? (
            <>
              <Menu.Item onClick={() => act(() => changePerson(person.id, { disabled: false }))}>Enable</Menu.Item>
              <Menu.Item onClick={() => setHandingOver(true)}>Hand over cohorts</Menu.Item>
            </>
          ) : (
            <>
              <Menu.Item onClick={() => act(() => makeResetLink(person.id).then(onLink))}>Make a reset link</Menu.Item>
              <Menu.Item onClick={() => act(() => changePerson(person.id, { is_admin: !person.is_admin }))}>
                {person.is_admin ? "Make a member" : "Make an administrator"}
              </Menu.Item>
              <Menu.Item color="red.8" onClick={() => setConfirming(true)}>
                Disable
              </Menu.Item>
            </>
          )}
        </MoreMenu>
        {handingOver && <HandOverDialog leaver={person} onClose={() => setHandingOver(false)} />}
        {confirming && (
          <DeleteDialog
            verb={isMe ? "Demote" : "Disable"}
            name={person.name}
            action={confirmed}
            onClose={() => setConfirming(false)}
          >
            {isMe
              ? "You can no longer manage people or the server. Only another administrator can undo this."
              : "They are signed out everywhere, and their API tokens are revoked. Their cohorts stay, and you can enable the account again."}
          </DeleteDialog>
        )}
      </Table.Td>
    </Table.Tr>
  );
}
