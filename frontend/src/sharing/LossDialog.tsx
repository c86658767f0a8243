import { Text } from "@mantine/core";
import { useNavigate } from "react-router";
import { useCohort } from "../cohort/useCohort";
import { ActionDialog } from "../components/dialogs";
import { useMe } from "../session/me";
import { leave, removeMember, setRole, type Member } from "./members";
import type { Role } from "./roles";

/** A change of access that whoever makes it cannot wholly undo. */
export interface Loss {
  member: Member;
  /** The lesser role of an owner who steps down. */
  keeps?: Role;
}

export function LossDialog({ member: { id, name }, keeps, onClose }: Loss & { onClose: () => void }) {
  const [{ cohort }, me, navigate] = [useCohort(), useMe(), useNavigate()];
  const { text, ...dialog } = keeps
    ? {
        title: `Change your role to ${keeps}?`,
        verb: "Change it",
        text: "Only another owner can make you an owner again.",
        action: () => setRole(cohort.id, id, keeps),
      }
    : id === me.id
      ? {
          title: `Leave “${cohort.name}”?`,
          verb: "Leave",
          text: "You will no longer see it, and its analyses leave your studies. Only an owner can let you in again.",
          action: () => leave(cohort.id).then(() => navigate("/", { flushSync: true })),
        }
      : {
          title: `Remove ${name}?`,
          verb: "Remove",
          text: "They will no longer see the cohort, and its analyses leave their studies. What they added to it stays.",
          action: () => removeMember(cohort.id, id),
        };
  return (
    <ActionDialog {...dialog} destructive onClose={onClose}>
      <Text size="sm">{text}</Text>
    </ActionDialog>
  );
}
