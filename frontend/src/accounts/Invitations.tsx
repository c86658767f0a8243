import { Menu, Table } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import type { Schemas } from "../api/client";
import { MoreMenu } from "../components/MoreMenu";
import { Section } from "../components/Section";
import { Expiry, Listing } from "./Listing";
import { invite, makeResetLink, roleOf, withdraw, type MadeLink, type Person } from "./people";

type Invitation = Schemas["InvitationOut"];

interface Props {
  invitations: Invitation[];
  people: Person[];
  onLink: (made: MadeLink) => void;
}

export function Invitations({ invitations, people, onLink }: Props) {
  const personOf = ({ email }: Invitation) => people.find((person) => person.email === email);
  const withdrawing = useMutation({ mutationFn: withdraw });
  const renewing = useMutation({
    mutationFn(invitation: Invitation) {
      const person = personOf(invitation);
      return person ? makeResetLink(person.id) : invite(invitation.email, invitation.is_admin);
    },
    onSuccess: onLink,
  });
  return (
    <Section
      title="Unused links"
      hint="A link is shown only when it is made. If one is lost, make a new one in its place."
    >
      <Listing columns={{ "Email address": "60%", For: "18%", Expires: "16%" }}>
        {invitations.map((invitation) => (
          <Table.Tr key={invitation.id}>
            <Table.Td>{invitation.email}</Table.Td>
            <Table.Td>{personOf(invitation) ? "A new password" : `A new ${roleOf(invitation).toLowerCase()}`}</Table.Td>
            <Table.Td>
              <Expiry at={invitation.expires_at} />
            </Table.Td>
            <Table.Td ta="right">
              <MoreMenu of={`the link for ${invitation.email}`} small>
                <Menu.Item onClick={() => renewing.mutate(invitation)}>Make a new link</Menu.Item>
                <Menu.Item color="red.8" onClick={() => withdrawing.mutate(invitation.id)}>
                  Withdraw
                </Menu.Item>
              </MoreMenu>
            </Table.Td>
          </Table.Tr>
        ))}
      </Listing>
    </Section>
  );
}
