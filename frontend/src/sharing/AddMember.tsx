import { Button, Group } from "@mantine/core";
import { useMutation, useSuspenseQueries } from "@tanstack/react-query";
import { useState } from "react";
import { useCohort } from "../cohort/useCohort";
import { Callout } from "../components/Callout";
import { Form } from "../components/Form";
import { colleaguesQuery, membersQuery, setRole } from "./members";
import { PersonSelect } from "./PersonSelect";
import type { Role } from "./roles";
import { RoleSelect } from "./RoleSelect";

export function AddMember() {
  const { cohort } = useCohort();
  const [{ data: colleagues }, { data: members }] = useSuspenseQueries({
    queries: [colleaguesQuery, membersQuery(cohort.id)],
  });
  const [chosen, setChosen] = useState<string | null>(null);
  const [role, setNewRole] = useState<Role>("viewer");
  const adding = useMutation({
    mutationFn: () => setRole(cohort.id, chosen!, role).then(() => setChosen(null)),
    meta: { showsOwnError: true },
  });
  return (
    <>
      <Form onSubmit={() => chosen && adding.mutate()}>
        <Group gap="xs" align="flex-end" wrap="nowrap">
          <PersonSelect
            label="Add a colleague"
            placeholder="Name or email address"
            nothingFoundMessage="Nobody else matches. An administrator can invite them."
            required
            withAsterisk={false}
            flex={1}
            people={colleagues.filter(({ id }) => !members.some((member) => member.id === id))}
            value={chosen}
            onChange={setChosen}
          />
          <RoleSelect label="As" value={role} onRole={setNewRole} />
          {/* It is never disabled, or the keyboard's focus would be lost with each addition. */}
          <Button type="submit" w={84} px={0}>
            Add
          </Button>
        </Group>
      </Form>
      <Callout kind="problem">{adding.error?.message}</Callout>
    </>
  );
}
