import { Button, CopyButton, Group, Modal, Stack, Text, Textarea } from "@mantine/core";
import type { ReactNode } from "react";

interface Props {
  title: string;
  label: string;
  secret: string;
  onClose: () => void;
  children: ReactNode;
}

/** For what is shown once. A stray click does not close it. */
export function SecretDialog({ title, label, secret, onClose, children }: Props) {
  return (
    <Modal opened title={title} size="lg" closeOnClickOutside={false} onClose={onClose}>
      <Stack>
        <Text size="sm">{children} Copy it now: it is not shown again.</Text>
        <Textarea
          label={label}
          value={secret}
          readOnly
          autosize
          styles={{ input: { fontFamily: "var(--mantine-font-family-monospace)", wordBreak: "break-all" } }}
          onFocus={(event) => event.currentTarget.select()}
          data-autofocus
        />
        <Group justify="flex-end" gap="xs">
          {/* Over plain HTTP, browsers keep the clipboard from the page. */}
          {isSecureContext && (
            <CopyButton value={secret}>
              {({ copied, copy }) => (
                <Button variant="default" onClick={copy}>
                  {copied ? "Copied" : "Copy"}
                </Button>
              )}
            </CopyButton>
          )}
          <Button onClick={onClose}>Done</Button>
        </Group>
      </Stack>
    </Modal>
  );
}
