import { Text } from "@mantine/core";
import { notifications } from "@mantine/notifications";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { answer, api } from "../api/client";
import { ActionDialog } from "../components/dialogs";
import { count } from "../wording";
import { colleaguesQuery } from "./members";
import { PersonSelect, type Person } from "./PersonSelect";

/** For an administrator, and a disabled account. */
export function HandOverDialog({ leaver, onClose }: { leaver: Person; onClose: () => void }) {
  const { data: colleagues = [], error } = useQuery(colleaguesQuery);
  const [chosen, setChosen] = useState<string | null>(null);
  const successor = colleagues.find(({ id }) => id === chosen);

  async function handOver() {
    const body = { leaver: leaver.id, successor: successor!.id };
    const { cohorts } = await answer(api.POST("/api/v1/hand-overs", { body }));
    notifications.show({
      message: cohorts
        ? `${successor!.name} now owns ${count(cohorts, "cohort")} of ${leaver.name}'s.`
        : `${leaver.name} has no cohort that lacks another owner. Nothing was changed.`,
    });
  }

  return (
    <ActionDialog
      title={`Hand over the cohorts of ${leaver.name}`}
      verb="Hand over"
      ready={Boolean(successor)}
      action={handOver}
      onClose={onClose}
    >
      <Text size="sm">
        The person you choose becomes an owner of each that has no other owner who can sign in, and sees all that is in
        it. Each cohort's audit log records this.
      </Text>
      <PersonSelect label="New owner" people={colleagues} value={chosen} onChange={setChosen} error={error?.message} />
    </ActionDialog>
  );
}
