import { Card, Group, Stack, Text, Title, type CardProps } from "@mantine/core";
import type { ReactNode } from "react";

interface Props extends CardProps {
  title: string;
  hint?: ReactNode;
  actions?: ReactNode;
}

export function Section({ title, hint, actions, children, ...card }: Props) {
  return (
    <Card component="section" aria-label={title} {...card}>
      <Stack gap="sm">
        <Stack gap={4}>
          <Group justify="space-between" wrap="nowrap">
            <Title order={2} miw={0}>
              {title}
            </Title>
            {actions}
          </Group>
          {hint && <Hint>{hint}</Hint>}
        </Stack>
        {children}
      </Stack>
    </Card>
  );
}

export function Hint({ children }: { children: ReactNode }) {
  return (
    <Text size="sm" c="dimmed" maw="130ch">
      {children}
    </Text>
  );
}
