import { Loader } from "@mantine/core";
import { IconChartLine } from "@tabler/icons-react";
import type { UseQueryResult } from "@tanstack/react-query";
import type { Schemas } from "../api/client";
import { Chart } from "../charts/Chart";
import { Callout } from "../components/Callout";
import { Notice } from "../components/Notice";
import { ClassCounts, LeftOut, NameList, RosterCounts } from "../components/roster";
import { Hint, Section } from "../components/Section";
import { count } from "../wording";

type Preview = Schemas["OutcomePreview"];

const FOR_THE_COMMAND_LINE = / \(--[^)]*\)/g;

interface Props {
  preview?: UseQueryResult<Preview>;
  hasSlides: boolean;
  ofLabels: boolean;
}

/** There is no preview until the columns are chosen. */
export function OutcomePreview({ preview, hasSlides, ofLabels }: Props) {
  return (
    <Section title="Is this what you expect?" actions={preview?.isFetching && <Loader size="xs" />}>
      {!preview && (
        <Notice
          icon={IconChartLine}
          title={ofLabels ? "The patients in each class appear here" : "The counts and the curve appear here"}
          text={
            ofLabels
              ? "Choose the patient and label columns."
              : "Choose the patient, time and event columns, and tick the values that mean that the event happened."
          }
          height={320}
        />
      )}
      <Callout kind="problem">{preview?.error?.message.replace(FOR_THE_COMMAND_LINE, "")}</Callout>
      {preview?.isSuccess && <Findings preview={preview.data} hasSlides={hasSlides} />}
    </Section>
  );
}

function Findings({ preview, hasSlides }: { preview: Preview; hasSlides: boolean }) {
  const { matched, matches, curve } = preview;
  const noMatch = hasSlides
    ? "No slide matches a patient. Check the patient column, or choose a column that names the slides."
    : "The cohort has no slides yet. You can confirm now, and slides are matched as they arrive.";
  return (
    <>
      <RosterCounts counts={matched} />
      <Hint>
        These have both an outcome and a usable slide or its features. The table gives an outcome for{" "}
        {count(preview.table_patients, "patient")}
        {curve && ` with ${count(preview.table_events, "event")}`}.
      </Hint>
      <Callout kind="warning">
        {!matched.patients && `${noMatch}${curve ? " The curve is that of the table." : ""}`}
      </Callout>
      {preview.notes.map((note) => (
        <Callout key={note} kind="note">
          {note}
        </Callout>
      ))}
      <ClassCounts counts={matched} />
      {curve && (
        <>
          <Chart chart={curve} />
          <Hint>{curve.how_to_read}</Hint>
        </>
      )}
      <LeftOut counts={matched}>
        <NameList
          id="matches"
          title={`${count(matches.length, "patient")} matched`}
          rows={matches.map(({ patient, slides }) => ({ name: patient, text: slides.join(", ") }))}
        />
      </LeftOut>
    </>
  );
}
