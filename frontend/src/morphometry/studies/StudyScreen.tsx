import { Button, Menu, Stack } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { useSuspenseQuery } from "@tanstack/react-query";
import { useDeferredValue } from "react";
import { Link, useNavigate } from "react-router";
import { usePathParam } from "../../app/address";
import { Boundary } from "../../components/Boundary";
import { Callout } from "../../components/Callout";
import { DeleteDialog, NameDialog } from "../../components/dialogs";
import { MoreMenu } from "../../components/MoreMenu";
import { Page } from "../../components/Page";
import { LeftOut, RosterCounts } from "../../components/roster";
import { Section } from "../../components/Section";
import { Views } from "../../components/Views";
import { files, useMorphometry } from "../links";
import { DownloadMenu } from "../parts";
import { studyQuery, studyResultsQuery, type Study } from "../queries";
import { RunProgress } from "../RunProgress";
import { cancelStudy, changeStudy, deleteStudy, startStudy } from "./actions";
import { Explanation } from "./Explanation";
import { usePlace } from "./place";
import { Prediction } from "./Prediction";

const DOWNLOADS: Record<string, string> = {
  "summary.json": "Summary, as JSON",
  "dimensions.csv": "Ranked dimensions, as CSV",
  "correlations.csv": "Pairs that pass, as CSV",
  "metrics.csv": "Metrics, as CSV",
  "predictions.csv": "Each patient's predictions, as CSV",
};

export function StudyScreen() {
  const { links } = useMorphometry();
  const { data: study } = useSuspenseQuery(studyQuery(usePathParam("studyId")));
  const shown = useDeferredValue(study);
  return (
    <Page title={study.name} back={{ to: links.view("studies"), label: "Studies" }} actions={<Actions study={shown} />}>
      <RunProgress run={study} start={() => startStudy(study.id)} cancel={() => cancelStudy(study.id)} />
      {shown.result_key && (
        <Boundary height={400}>
          <Results study={shown} />
        </Boundary>
      )}
    </Page>
  );
}

function Results({ study }: { study: Study }) {
  const { data: results } = useSuspenseQuery(studyResultsQuery(study));
  const { counts, endpoint, embeddings } = results;
  const views = {
    ...(embeddings.length > 0 && {
      explanation: { label: "What the dimensions measure", content: <Explanation study={study} results={results} /> },
    }),
    ...(endpoint && {
      prediction: { label: "Prediction and fusion", content: <Prediction study={study} results={results} /> },
    }),
    patients: {
      label: `Patients (${counts.patients}${counts.patients_left_out.length ? `, ${counts.patients_left_out.length} left out` : ""})`,
      content: (
        <Section title="Who is in the study" hint="Those who have the handcrafted features and every embedding.">
          <RosterCounts counts={{ ...counts, events: 0 }} />
          <LeftOut counts={counts} />
        </Section>
      ),
    },
  };
  return (
    <Stack>
      <Callout kind="note">{results.notes.join(" ")}</Callout>
      <Views views={views} initial={Object.keys(views)[0]!} />
    </Stack>
  );
}

function Downloads({ study }: { study: Study }) {
  const { cutoffs } = usePlace(study);
  const { downloads } = useSuspenseQuery(studyResultsQuery(study)).data;
  const labelled = downloads.map((name) => [DOWNLOADS[name] ?? name, files.study(study.id, name, cutoffs)] as const);
  return <DownloadMenu files={Object.fromEntries(labelled)} />;
}

function Actions({ study }: { study: Study }) {
  const { links } = useMorphometry();
  const navigate = useNavigate();
  const [renaming, rename] = useDisclosure();
  const [deleting, remove] = useDisclosure();
  const deleteAndLeave = () => deleteStudy(study.id).then(() => navigate(links.view("studies"), { flushSync: true }));
  return (
    <>
      {study.result_key && <Downloads study={study} />}
      {study.state !== "running" && (
        <Button component={Link} to={links.editStudy(study.id)} variant="default">
          Change settings
        </Button>
      )}
      <MoreMenu of="this study">
        <Menu.Item onClick={rename.open}>Rename</Menu.Item>
        <Menu.Item color="red.8" onClick={remove.open}>
          Delete
        </Menu.Item>
      </MoreMenu>
      {renaming && (
        <NameDialog
          title="Rename the study"
          verb="Rename"
          initial={study.name}
          action={(name) => changeStudy(study, { name })}
          onClose={rename.close}
        />
      )}
      {deleting && (
        <DeleteDialog name={study.name} action={deleteAndLeave} onClose={remove.close}>
          Its results are deleted for good. The measurements and the slides' features stay.
        </DeleteDialog>
      )}
    </>
  );
}
