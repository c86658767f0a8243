import { Button } from "@mantine/core";
import { IconLock } from "@tabler/icons-react";
import { useSuspenseQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Link, Outlet } from "react-router";
import { useCohort } from "../cohort/useCohort";
import { Notice } from "../components/Notice";
import { anyOf } from "../wording";
import "./disabled.css";
import { membersQuery } from "./members";
import { useMay, type Role } from "./roles";

/** What is inside shows only to those who have at least this role in the cohort. */
export function For({ role, otherwise, children }: { role: Role; otherwise?: ReactNode; children: ReactNode }) {
  return useMay(role) ? children : otherwise;
}

/** The same for the routes inside. Whoever else comes by the address is told why, and whom to ask. */
export function ScreensFor({ role }: { role: Role }) {
  return useMay(role) ? <Outlet /> : <Closed role={role} />;
}

function Closed({ role }: { role: Role }) {
  const { cohort, links } = useCohort();
  const members = useSuspenseQuery(membersQuery(cohort.id)).data;
  const owners = members.filter((one) => one.role === "owner" && !one.disabled).map(({ name }) => name);
  const text = `Your role in this cohort is ${cohort.role}. ${anyOf(owners) || "An owner"} can change that.`;
  return (
    <Notice icon={IconLock} title={`This page is for ${role}s`} text={text} height="70vh">
      <title>{`${cohort.name} · SlideSage`}</title>
      <Button variant="default" component={Link} to={links.root}>
        Back to the cohort
      </Button>
    </Notice>
  );
}
