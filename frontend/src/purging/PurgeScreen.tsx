import { Button, Group, Stack, Text, TextInput } from "@mantine/core";
import { useDisclosure, useInputState } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { answer, api, type Schemas } from "../api/client";
import { inCohort } from "../api/queries";
import { useCohort } from "../cohort/useCohort";
import { Callout } from "../components/Callout";
import { ActionDialog } from "../components/dialogs";
import { Form } from "../components/Form";
import { Page } from "../components/Page";
import { Section } from "../components/Section";
import { Reach } from "./Reach";

type Purge = Schemas["Purge"];

/** The patient's id stays out of the address, where the browser's history would keep it. */
export function PurgeScreen() {
  const { cohort, links } = useCohort();
  const [patient, setPatient] = useInputState("");
  const [done, setDone] = useState<Purge>();
  const [asking, { open, close }] = useDisclosure();
  const looking = useMutation({
    mutationFn: (patient: string) =>
      answer(api.POST("/api/v1/cohorts/{cohort_id}/purges/preview", { ...inCohort(cohort.id), body: { patient } })),
    onMutate: () => setDone(undefined),
    meta: { showsOwnError: true },
  });
  const preview = looking.data;

  async function purge({ patient, key }: Purge) {
    const body = { patient, key };
    setDone(await answer(api.POST("/api/v1/cohorts/{cohort_id}/purges", { ...inCohort(cohort.id), body })));
    setPatient("");
  }

  return (
    <Page
      title="Purge a patient"
      subtitle="Remove one patient from this cohort for good, with all that was derived from them."
      back={{ to: links.root, label: cohort.name }}
    >
      <Stack maw={900}>
        <Form onSubmit={() => looking.mutate(patient)}>
          <Group align="flex-end">
            <TextInput
              label="Patient's id"
              description="As in the outcome table. Without one, what their slides' names start with."
              maxLength={255}
              autoComplete="off"
              flex={1}
              value={patient}
              onChange={setPatient}
            />
            <Button type="submit" variant="default" disabled={!patient.trim()} loading={looking.isPending}>
              Show what would go
            </Button>
          </Group>
        </Form>
        <Callout kind="problem">{looking.error?.message}</Callout>
        {preview && !preview.found && (
          <Callout kind="note">
            Nothing in this cohort or in its bin is of “{preview.patient}”.
            {preview.alike.length > 0 && ` These ids are alike: ${preview.alike.join(", ")}.`}
          </Callout>
        )}
        {preview?.found && (
          <Section
            title={done ? `“${done.patient}” has been purged` : `What goes with “${preview.patient}”`}
            hint={!done && "Nothing has been changed yet. What is in the bin is included."}
            actions={
              !done && (
                <Button color="red.9" flex="none" onClick={open}>
                  Purge
                </Button>
              )
            }
          >
            <Reach purge={done ?? preview} />
          </Section>
        )}
      </Stack>
      {asking && preview && <Confirm purge={preview} action={purge} onClose={close} />}
    </Page>
  );
}

interface ConfirmProps {
  purge: Purge;
  action: (purge: Purge) => Promise<unknown>;
  onClose: () => void;
}

function Confirm({ purge, action, onClose }: ConfirmProps) {
  const [typed, setTyped] = useInputState("");
  return (
    <ActionDialog
      title={`Purge “${purge.patient}”?`}
      verb="Purge for good"
      destructive
      ready={typed.trim().toLowerCase() === purge.patient.toLowerCase()}
      action={() => action(purge)}
      onClose={onClose}
    >
      <Text size="sm">This does not go through the bin, and cannot be undone.</Text>
      <TextInput label="Type the id to confirm" autoComplete="off" value={typed} onChange={setTyped} data-autofocus />
    </ActionDialog>
  );
}
