import { Loader } from "@mantine/core";
import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { Schemas } from "../api/client";
import { Callout } from "../components/Callout";
import { Facts } from "../components/Facts";
import { ClassCounts, LeftOut, RosterCounts } from "../components/roster";
import { Section } from "../components/Section";
import { bytes, count, duration, number } from "../wording";

type Preview = Schemas["AnalysisPreview"];

/** What the form would give and cost. It stays in view, with the button that starts it. */
export function Summary({ preview, children }: { preview?: UseQueryResult<Preview>; children: ReactNode }) {
  const found = preview?.isSuccess ? preview.data : undefined;
  return (
    <Section
      title="Before you start"
      actions={preview?.isFetching && <Loader size="xs" />}
      pos="sticky"
      top="calc(var(--header-height) + 1rem)"
      mah="calc(100vh - var(--header-height) - 2rem)"
      style={{ overflowY: "auto" }}
    >
      {found && <RosterCounts counts={found.counts} />}
      {found && <ClassCounts counts={found.counts} />}
      {found && <Facts facts={costs(found.estimate)} />}
      <Callout kind="problem">{preview?.error?.message ?? found?.problem}</Callout>
      {children}
      {found && <Remarks preview={found} />}
    </Section>
  );
}

function Remarks({ preview: { notes, counts, slides_being_checked: checking } }: { preview: Preview }) {
  return (
    <>
      <Callout kind="note">
        {checking > 0 && `The estimates leave out ${count(checking, "slide")} still being checked.`}
      </Callout>
      {notes.map((note) => (
        <Callout key={note} kind="note">
          {note}
        </Callout>
      ))}
      <LeftOut counts={counts} />
    </>
  );
}

function costs(estimate: Schemas["Estimate"]) {
  const time = (seconds: number | null) => (seconds === null ? "not measured yet" : duration(seconds));
  return {
    Patches: number(estimate.patches),
    ...(estimate.slides_to_embed
      ? { [`Embedding ${count(estimate.slides_to_embed, "slide")}`]: time(estimate.embedding_s) }
      : { Embedding: "nothing to do" }),
    ...(estimate.training_s !== 0 && { Training: time(estimate.training_s) }),
    "Disk space": bytes(estimate.disk_bytes),
  };
}
