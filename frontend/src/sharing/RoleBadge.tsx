import { Badge } from "@mantine/core";
import { IconEye, IconUsers } from "@tabler/icons-react";
import type { Schemas } from "../api/client";
import { ROLES } from "./roles";

/** Nothing for a cohort that is one's own alone. */
export function RoleBadge({ cohort: { role, members } }: { cohort: Schemas["CohortOut"] }) {
  if (members < 2) return null;
  const Icon = role === "viewer" ? IconEye : IconUsers;
  return (
    <Badge color="gray" leftSection={<Icon size={13} />} title={`Your role in this cohort is ${role}.`}>
      Shared · {ROLES[role].title}
    </Badge>
  );
}
