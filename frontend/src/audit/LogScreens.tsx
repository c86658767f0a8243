import { Button } from "@mantine/core";
import { IconLock } from "@tabler/icons-react";
import { useSuspenseQuery } from "@tanstack/react-query";
import { Link } from "react-router";
import { peopleQuery } from "../accounts/people";
import { useCohort } from "../cohort/useCohort";
import { Notice } from "../components/Notice";
import { useMe } from "../session/me";
import { membersQuery } from "../sharing/members";
import { Log } from "./Log";

export function CohortLogScreen() {
  const { cohort, links } = useCohort();
  const members = useSuspenseQuery(membersQuery(cohort.id)).data;
  return <Log cohortId={cohort.id} back={{ to: links.root, label: cohort.name }} known={members} />;
}

export function ServerLogScreen() {
  if (useMe().is_admin) return <ServerLog />;
  return (
    <Notice
      icon={IconLock}
      title="This page is for administrators"
      text="The log of a cohort that you own is in that cohort's menu."
      height="70vh"
    >
      <Button variant="default" component={Link} to="/">
        All cohorts
      </Button>
    </Notice>
  );
}

function ServerLog() {
  const people = useSuspenseQuery(peopleQuery).data;
  return <Log back={{ to: "/", label: "All cohorts" }} known={people} />;
}
