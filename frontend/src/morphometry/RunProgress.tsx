import { Button } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { Stages } from "../analysis/Stages";
import type { Schemas } from "../api/client";
import { Callout } from "../components/Callout";
import { Section } from "../components/Section";
import { useMay } from "../sharing/roles";

interface Props {
  run: Omit<Schemas["MeasurementOut"], "settings">;
  start: () => Promise<unknown>;
  cancel: () => Promise<unknown>;
}

export const STATE_TITLES = {
  new: "Not started",
  running: "Running",
  done: "Done",
  cancelled: "Cancelled",
  failed: "Failed",
};
const VERBS = { new: "Start", running: "Cancel", done: "Update", cancelled: "Resume", failed: "Try again" };

/** How far a measurement or a fusion study has got, and the one thing to do about it. Nothing, if it is current. */
export function RunProgress({ run: { state, out_of_date, error, stages }, start, cancel }: Props) {
  const running = state === "running";
  const { mutate, isPending } = useMutation({ mutationFn: running ? cancel : start });
  const action = useMay("editor") && (
    <Button variant={running ? "default" : "filled"} loading={isPending} onClick={() => mutate()}>
      {VERBS[state]}
    </Button>
  );
  return state === "done" ? (
    <Callout kind="warning" title="These results are out of date." action={action}>
      {out_of_date && "Their inputs or settings have changed. Updating computes only what is missing."}
    </Callout>
  ) : (
    <Section
      title={STATE_TITLES[state]}
      hint={running ? "You can close this page. The work goes on." : state !== "new" && "What was done is kept."}
      actions={action}
    >
      <Callout kind="problem">{error}</Callout>
      <Stages stages={stages} />
    </Section>
  );
}
