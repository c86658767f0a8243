import { Anchor, Badge, Group, Loader, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Link, useParams } from "react-router";
import { connection } from "../api/client";
import { cohortQuery } from "../api/queries";
import { urls } from "../api/urls";
import { SimulatedBadge } from "../example/SimulatedBadge";
import { RoleBadge } from "../sharing/RoleBadge";
import { useStore } from "../store";
import { UploadsBadge } from "../uploads/UploadsBadge";
import { Brand } from "./Brand";
import { binLink, cohortLinks, modelsLink } from "./links";
import { ThemeMenu } from "./ThemeMenu";
import { UserMenu } from "./UserMenu";

export function Header() {
  const { cohortId } = useParams();
  const unreachable = useStore(connection) === "unreachable";
  return (
    <Group
      component="header"
      h="var(--header-height)"
      px="lg"
      bg="var(--surface)"
      pos="sticky"
      top={0}
      wrap="nowrap"
      style={{ borderBottom: "var(--hairline)", zIndex: 100 }}
    >
      <Anchor component={Link} to="/" underline="never">
        <Brand />
      </Anchor>
      {cohortId && <CohortCrumb cohortId={cohortId} />}
      <Group ml="auto" wrap="nowrap" flex="none">
        {unreachable && (
          <Badge role="status" color="orange" size="lg" leftSection={<Loader size={12} color="orange" />}>
            Waiting for the server. Nothing is lost.
          </Badge>
        )}
        <UploadsBadge />
        <Anchor component={Link} to={modelsLink()} size="sm" fw={500}>
          Models
        </Anchor>
        <Anchor component={Link} to={binLink} size="sm" fw={500}>
          Bin
        </Anchor>
        <Anchor href={urls.docs} target="_blank" size="sm" c="dimmed">
          API docs
        </Anchor>
        <ThemeMenu />
        <UserMenu />
      </Group>
    </Group>
  );
}

/** Being in the header, it labels a simulated cohort on every screen. */
function CohortCrumb({ cohortId }: { cohortId: string }) {
  const { data: cohort } = useQuery(cohortQuery(cohortId));
  if (!cohort) return null;
  return (
    <Group gap="sm" wrap="nowrap" miw={0}>
      <Text c="dimmed" aria-hidden>
        /
      </Text>
      <Anchor component={Link} to={cohortLinks(cohortId).root} size="sm" c="bright" truncate>
        {cohort.name}
      </Anchor>
      {cohort.simulated && <SimulatedBadge />}
      <RoleBadge cohort={cohort} />
    </Group>
  );
}
