import { Button, Modal, Stack, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { IconUsers } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useCohort } from "../cohort/useCohort";
import { Boundary } from "../components/Boundary";
import { Hint } from "../components/Section";
import { meQuery } from "../session/me";
import { AddMember } from "./AddMember";
import { For } from "./For";
import { LossDialog, type Loss } from "./LossDialog";
import { MemberList } from "./MemberList";
import { ROLES, useMay } from "./roles";

/** A laptop has nobody to share with. */
export function ShareButton() {
  const { data: me } = useQuery(meQuery);
  const [opened, { open, close }] = useDisclosure();
  const isOwner = useMay("owner");
  if (!me?.has_accounts) return null;
  return (
    <>
      <Button variant="default" leftSection={<IconUsers size={16} />} onClick={open}>
        {isOwner ? "Share" : "Who has access"}
      </Button>
      {opened && <ShareDialog onClose={close} />}
    </>
  );
}

function ShareDialog({ onClose }: { onClose: () => void }) {
  const { cohort } = useCohort();
  const [loss, setLoss] = useState<Loss>();
  if (loss) return <LossDialog {...loss} onClose={() => setLoss(undefined)} />;
  return (
    <Modal opened title={`Who has access to “${cohort.name}”`} size="lg" onClose={onClose}>
      <Boundary height={160}>
        <Stack>
          <For role="owner" otherwise={<Hint>Only an owner can change this.</Hint>}>
            <AddMember />
          </For>
          <MemberList onLoss={setLoss} />
          <Stack gap={4} p="sm" bg="var(--well)" bdrs="md">
            {Object.values(ROLES).map(({ title, may }) => (
              <Text key={title} size="sm">
                <b>{title}.</b> {may}
              </Text>
            ))}
          </Stack>
        </Stack>
      </Boundary>
    </Modal>
  );
}
