import { Button, Checkbox, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useSuspenseQueries } from "@tanstack/react-query";
import { useState } from "react";
import { ActionDialog } from "../components/dialogs";
import { Page } from "../components/Page";
import { date } from "../wording";
import { Invitations } from "./Invitations";
import { Members } from "./Members";
import { invitationsQuery, invite, peopleQuery, type MadeLink } from "./people";
import { SecretDialog } from "./SecretDialog";

export function PeopleScreen() {
  const [{ data: people }, { data: invitations }] = useSuspenseQueries({ queries: [peopleQuery, invitationsQuery] });
  const [inviting, setInviting] = useState(false);
  const [made, setMade] = useState<MadeLink>();
  return (
    <Page
      title="People"
      subtitle="Administrators manage people and the server. They see a cohort only if it is shared with them."
      back={{ to: "/", label: "All cohorts" }}
      actions={<Button onClick={() => setInviting(true)}>Invite someone</Button>}
    >
      <Members people={people} onLink={setMade} />
      {invitations.length > 0 && <Invitations invitations={invitations} people={people} onLink={setMade} />}
      {inviting && <InviteDialog onLink={setMade} onClose={() => setInviting(false)} />}
      {made && !inviting && (
        <SecretDialog
          title={`${made.resets ? "Reset link" : "Invitation"} for ${made.email}`}
          label="Link"
          secret={made.link}
          onClose={() => setMade(undefined)}
        >
          No mail is sent, so pass this link on yourself. Whoever opens it gets the account. It works once, until{" "}
          {date(made.expires_at)}.
        </SecretDialog>
      )}
    </Page>
  );
}

function InviteDialog({ onLink, onClose }: { onLink: (made: MadeLink) => void; onClose: () => void }) {
  const [email, setEmail] = useInputState("");
  const [isAdmin, setIsAdmin] = useInputState(false);
  return (
    <ActionDialog
      title="Invite someone"
      verb="Make the link"
      ready={!!email.trim()}
      action={() => invite(email, isAdmin).then(onLink)}
      onClose={onClose}
    >
      <TextInput
        label="Email address"
        type="email"
        autoComplete="off"
        value={email}
        onChange={setEmail}
        data-autofocus
      />
      <Checkbox label="As an administrator" checked={isAdmin} onChange={setIsAdmin} />
    </ActionDialog>
  );
}
