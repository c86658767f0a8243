import { Group, Stack, Text, ThemeIcon } from "@mantine/core";
import type { Icon } from "@tabler/icons-react";
import type { ReactNode } from "react";

interface Props {
  icon: Icon;
  title: string;
  text?: ReactNode;
  height?: number | string;
  /** The ways on from here. */
  children?: ReactNode;
}

/** What stands in the place of content that is empty or has failed. */
export function Notice({ icon: Icon, title, text, height, children }: Props) {
  return (
    <Stack align="center" justify="center" gap={6} p="xl" mih={height} ta="center">
      <ThemeIcon variant="light" color="gray" size={44} radius="xl" mb={4}>
        <Icon size={24} stroke={1.6} />
      </ThemeIcon>
      <Text fw={600}>{title}</Text>
      {text && (
        <Text c="dimmed" size="sm" maw={500}>
          {text}
        </Text>
      )}
      {children && <Group mt="sm">{children}</Group>}
    </Stack>
  );
}
