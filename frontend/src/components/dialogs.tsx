/** A dialog is open for as long as it is rendered, so each opening starts afresh. */

import { Button, Group, Modal, Stack, Text, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { BinNote } from "../bin/BinNote";
import { Callout } from "./Callout";
import { Form } from "./Form";

interface Props {
  title: string;
  verb: string;
  /** The dialog closes when this succeeds, and shows the reason when it fails. */
  action: () => Promise<unknown>;
  onClose: () => void;
  ready?: boolean;
  destructive?: boolean;
  size?: string;
  children: ReactNode;
}

export function ActionDialog({ title, verb, action, onClose, ready = true, destructive, size, children }: Props) {
  const acting = useMutation({ mutationFn: action, meta: { showsOwnError: true } });
  return (
    <Modal opened title={title} size={size} onClose={onClose}>
      <Form onSubmit={() => acting.mutate(undefined, { onSuccess: onClose })}>
        <Stack>
          {children}
          <Callout kind="problem">{acting.error?.message}</Callout>
          <Group justify="flex-end" gap="xs">
            <Button variant="default" onClick={onClose}>
              Cancel
            </Button>
            <Button
              type="submit"
              color={destructive ? "red.9" : undefined}
              disabled={!ready}
              loading={acting.isPending}
            >
              {verb}
            </Button>
          </Group>
        </Stack>
      </Form>
    </Modal>
  );
}

type DeleteProps = Pick<Props, "action" | "onClose" | "children"> & { name: string; verb?: string };

/** Its children say what goes to the bin, and what stays. */
export function DeleteDialog({ name, verb = "Delete", children, ...dialog }: DeleteProps) {
  return (
    <ActionDialog title={`${verb} “${name}”?`} verb={verb} destructive {...dialog}>
      <Text size="sm">{children}</Text>
      <BinNote />
    </ActionDialog>
  );
}

type NameProps = Pick<Props, "title" | "verb" | "onClose"> & {
  label?: string;
  description?: string;
  initial?: string;
  placeholder?: string;
  action: (name: string) => Promise<unknown>;
};

export function NameDialog({ label = "Name", description, initial = "", placeholder, action, ...dialog }: NameProps) {
  const [name, setName] = useInputState(initial);
  return (
    <ActionDialog {...dialog} ready={name.trim() !== ""} action={() => action(name)}>
      <TextInput
        label={label}
        description={description}
        placeholder={placeholder}
        maxLength={255}
        value={name}
        onChange={setName}
        data-autofocus
      />
    </ActionDialog>
  );
}
