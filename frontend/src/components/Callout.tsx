import { Alert, Group, Text } from "@mantine/core";
import { IconAlertCircle, IconAlertTriangle, IconInfoCircle } from "@tabler/icons-react";
import type { ReactNode } from "react";

const KINDS = {
  note: { color: "gray", bg: "var(--well)", icon: <IconInfoCircle />, role: "note" },
  warning: { color: "yellow", icon: <IconAlertTriangle />, role: "note" },
  problem: { color: "red", icon: <IconAlertCircle />, role: "alert" },
};

interface Props {
  kind: keyof typeof KINDS;
  title?: string;
  action?: ReactNode;
  children: ReactNode;
}

/** Renders nothing without a sentence, so that one that may be null can be passed as it is. */
export function Callout({ kind, title, action, children }: Props) {
  if (!children) return null;
  return (
    <Alert
      {...KINDS[kind]}
      bd="1px solid var(--line)"
      p="sm"
      flex="none"
      styles={{ wrapper: { alignItems: action ? "center" : undefined } }}
    >
      <Group justify="space-between" wrap="nowrap">
        <Text size="sm" style={{ overflowWrap: "anywhere" }}>
          {title && <b>{title} </b>}
          {children}
        </Text>
        {action && <Group flex="none">{action}</Group>}
      </Group>
    </Alert>
  );
}
