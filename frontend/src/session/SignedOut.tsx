import { Code, Text } from "@mantine/core";
import { useWindowEvent } from "@mantine/hooks";
import { useSuspenseQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { queryClient } from "../api/queryClient";
import { Callout } from "../components/Callout";
import { Doorway } from "./Doorway";
import { resume } from "./ending";
import { LinkForm } from "./LinkForm";
import { wasSignedIn } from "./me";
import { PasswordForm } from "./PasswordForm";
import { signInFromAddress } from "./signIn";
import { SsoButton } from "./SsoButton";
import { waysQuery } from "./ways";

const tryToResume = () => void resume().catch(() => undefined);

export function SignedOut() {
  // A laptop's link may be pasted into this tab's address bar, which changes only the fragment and loads nothing.
  useWindowEvent("hashchange", () => void signInFromAddress().then(tryToResume));
  // Another tab may have signed in meanwhile.
  useWindowEvent("focus", tryToResume);
  // Or the refusals that led here would be shown again after signing in.
  useEffect(
    () => queryClient.removeQueries({ predicate: ({ queryKey }) => queryKey[0] !== waysQuery.queryKey[0] }),
    [],
  );
  return (
    <Doorway title="Sign in">
      {wasSignedIn() && <Callout kind="note">Your session has ended. Sign in to go on where you were.</Callout>}
      <Ways />
    </Doorway>
  );
}

function Ways() {
  const { data: ways } = useSuspenseQuery(waysQuery);
  if (!ways.has_accounts) return <LinkForm />;
  if (ways.awaits_administrator) {
    return (
      <Text c="dimmed">
        Nobody has an account here yet. On the server, run <Code>slidesage invite EMAIL --admin</Code> and open the link
        that it prints.
      </Text>
    );
  }
  return (
    <>
      <SsoButton page={location.pathname + location.search} otherwise="or with a password" />
      <PasswordForm />
    </>
  );
}
