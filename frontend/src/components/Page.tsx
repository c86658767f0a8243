import { Anchor, Container, Group, Stack, Text, Title } from "@mantine/core";
import type { ReactNode } from "react";
import { Link } from "react-router";

interface Props {
  title: string;
  subtitle?: string;
  back?: { to: string; label: string };
  actions?: ReactNode;
  children: ReactNode;
}

export function Page({ title, subtitle, back, actions, children }: Props) {
  return (
    <Container size={1800} px="xl" pt="lg" pb={64}>
      <title>{`${title} · SlideSage`}</title>
      <Stack>
        <Group justify="space-between" align="flex-end" wrap="nowrap">
          <Stack gap={2} miw={0}>
            {back && <BackLink {...back} />}
            <Title order={1}>{title}</Title>
            {subtitle && <Text c="dimmed">{subtitle}</Text>}
          </Stack>
          <Group gap="xs" flex="none">
            {actions}
          </Group>
        </Group>
        {children}
      </Stack>
    </Container>
  );
}

export function BackLink({ to, label }: { to: string; label: string }) {
  return (
    <Anchor component={Link} to={to} size="sm" w="fit-content" maw="100%" truncate>
      <span aria-hidden>← </span>
      {label}
    </Anchor>
  );
}
