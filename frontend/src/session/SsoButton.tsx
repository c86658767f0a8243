import { Button, Divider } from "@mantine/core";
import { useSuspenseQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { withQuery } from "../app/links";
import { Callout } from "../components/Callout";
import { waysQuery } from "./ways";

/** By the word that the server puts in the address. */
const PROBLEMS = new Map(
  Object.entries({
    expired: "The sign-in took too long, or began in another window. Try again.",
    denied: "The sign-in was cancelled, or your organisation refused it.",
    failed: "Single sign-on did not work. Try again, or tell an administrator: the server's log says why.",
    unverified: "Your organisation did not confirm your email address, so it cannot be matched to an account.",
    uninvited: "Your address has no account here. Ask an administrator for an invitation.",
    disabled: "Your account is disabled. An administrator can enable it.",
    "other-identity":
      "The account with your address belongs to another identity. Ask an administrator for a reset link.",
  }).map(([word, sentence]) => [`#sso=${word}`, sentence]),
);

/** Nothing on a server without single sign-on. */
export function SsoButton({ page, otherwise }: { page: string; otherwise: string }) {
  const { sso_name } = useSuspenseQuery(waysQuery).data;
  const [problem] = useState(() => PROBLEMS.get(location.hash));
  useEffect(() => {
    if (problem) history.replaceState(history.state, "", location.pathname + location.search);
  }, [problem]);
  if (!sso_name) return null;
  return (
    <>
      <Callout kind="problem">{problem}</Callout>
      <Button component="a" href={withQuery("/api/v1/sso/start", { page })} variant="default">
        Continue with {sso_name}
      </Button>
      <Divider label={otherwise} />
    </>
  );
}
