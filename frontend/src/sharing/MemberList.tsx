import { Badge, Box, Button, Group, Stack, Text } from "@mantine/core";
import { useMutation, useSuspenseQuery } from "@tanstack/react-query";
import { useCohort } from "../cohort/useCohort";
import { useMe } from "../session/me";
import type { Loss } from "./LossDialog";
import { membersQuery, setRole, type Member } from "./members";
import { ROLES, useMay, type Role } from "./roles";
import { RoleSelect } from "./RoleSelect";

interface Props {
  onLoss: (loss: Loss) => void;
}

export function MemberList({ onLoss }: Props) {
  const { cohort } = useCohort();
  const members = useSuspenseQuery(membersQuery(cohort.id)).data;
  const owners = members.filter(({ role, disabled }) => role === "owner" && !disabled);
  return (
    <Stack component="ul" aria-label="Members" gap="xs" p={0} m={0}>
      {members.map((member) => (
        <Row key={member.id} member={member} needed={owners.length === 1 && owners[0] === member} onLoss={onLoss} />
      ))}
    </Stack>
  );
}

/** The last owner is `needed`, and can neither leave nor step down. */
function Row({ member, needed, onLoss }: Props & { member: Member; needed: boolean }) {
  const { id, name, email, disabled } = member;
  const [{ cohort }, isOwner, isMe] = [useCohort(), useMay("owner"), useMe().id === id];
  const changing = useMutation({ mutationFn: (role: Role) => setRole(cohort.id, id, role), scope: { id } });
  return (
    <Group component="li" gap="xs" wrap="nowrap">
      <Stack gap={0} flex={1} miw={0}>
        <Text size="sm" fw={500} truncate>
          {name} {isMe && "(you)"}
        </Text>
        <Text size="xs" c="dimmed" truncate>
          {email}
        </Text>
      </Stack>
      {disabled && <Badge color="gray">Account disabled</Badge>}
      {isOwner && !needed ? (
        <RoleSelect
          aria-label={`Role of ${name}`}
          value={changing.isPending ? changing.variables : member.role}
          onRole={(role) => (isMe ? onLoss({ member, keeps: role }) : changing.mutate(role))}
        />
      ) : (
        <Text size="sm" w={110} pl="sm">
          {ROLES[member.role].title}
        </Text>
      )}
      <Box w={84}>
        {(isOwner || isMe) && !needed && (
          <Button
            variant="default"
            fullWidth
            px={0}
            aria-label={isMe ? undefined : `Remove ${name}`}
            onClick={() => onLoss({ member })}
          >
            {isMe ? "Leave" : "Remove"}
          </Button>
        )}
      </Box>
    </Group>
  );
}
