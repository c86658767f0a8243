import { Button, Menu, Stack } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { useSuspenseQuery } from "@tanstack/react-query";
import { useDeferredValue } from "react";
import { Link, useNavigate } from "react-router";
import { usePathParam } from "../../app/address";
import { Boundary } from "../../components/Boundary";
import { Callout } from "../../components/Callout";
import { DownloadMenu } from "../../components/DownloadMenu";
import { DeleteDialog, NameDialog } from "../../components/dialogs";
import { MoreMenu } from "../../components/MoreMenu";
import { Page } from "../../components/Page";
import { LeftOut, RosterCounts } from "../../components/roster";
import { Section } from "../../components/Section";
import { Views } from "../../components/Views";
import { For } from "../../sharing/For";
import { files, useMorphometry } from "../links";
import { fusionQuery, fusionResultsQuery, type Fusion } from "../queries";
import { RunProgress } from "../RunProgress";
import { cancelFusion, changeFusion, deleteFusion, startFusion } from "./actions";
import { Explanation } from "./Explanation";
import { usePlace } from "./place";
import { Prediction } from "./Prediction";

export function FusionScreen() {
  const { links } = useMorphometry();
  const { data: fusion } = useSuspenseQuery(fusionQuery(usePathParam("fusionId")));
  const shown = useDeferredValue(fusion);
  return (
    <Page
      title={fusion.name}
      back={{ to: links.view("fusions"), label: "Fusion studies" }}
      actions={<Actions fusion={shown} />}
    >
      <RunProgress run={fusion} start={() => startFusion(fusion.id)} cancel={() => cancelFusion(fusion.id)} />
      {shown.result_key && (
        <Boundary height={400}>
          <Results fusion={shown} />
        </Boundary>
      )}
    </Page>
  );
}

function Results({ fusion }: { fusion: Fusion }) {
  const { data: results } = useSuspenseQuery(fusionResultsQuery(fusion));
  const { counts, endpoint, embeddings } = results;
  const views = {
    ...(embeddings.length > 0 && {
      explanation: { label: "What the dimensions measure", content: <Explanation fusion={fusion} results={results} /> },
    }),
    ...(endpoint && {
      prediction: { label: "Prediction and fusion", content: <Prediction fusion={fusion} results={results} /> },
    }),
    patients: {
      label: `Patients (${counts.patients}${counts.patients_left_out.length ? `, ${counts.patients_left_out.length} left out` : ""})`,
      content: (
        <Section title="Who is in the fusion study" hint="Those who have the handcrafted features and every embedding.">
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

function Downloads({ fusion }: { fusion: Fusion }) {
  const { cutoffs } = usePlace(fusion);
  const { downloads } = useSuspenseQuery(fusionResultsQuery(fusion)).data;
  return <DownloadMenu names={downloads} urlOf={(name) => files.fusion(fusion.id, name, cutoffs)} />;
}

function Actions({ fusion }: { fusion: Fusion }) {
  const { links } = useMorphometry();
  const navigate = useNavigate();
  const [renaming, rename] = useDisclosure();
  const [deleting, remove] = useDisclosure();
  const deleteAndLeave = () => deleteFusion(fusion.id).then(() => navigate(links.view("fusions"), { flushSync: true }));
  return (
    <>
      {fusion.result_key && <Downloads fusion={fusion} />}
      <For role="editor">
        {fusion.state !== "running" && (
          <Button component={Link} to={links.editFusion(fusion.id)} variant="default">
            Change settings
          </Button>
        )}
        <MoreMenu of="this fusion study">
          <Menu.Item onClick={rename.open}>Rename</Menu.Item>
          <Menu.Item color="red.8" onClick={remove.open}>
            Delete
          </Menu.Item>
        </MoreMenu>
      </For>
      {renaming && (
        <NameDialog
          title="Rename the fusion study"
          verb="Rename"
          initial={fusion.name}
          action={(name) => changeFusion(fusion, { name })}
          onClose={rename.close}
        />
      )}
      {deleting && (
        <DeleteDialog name={fusion.name} action={deleteAndLeave} onClose={remove.close}>
          It goes to the bin, with its results. The measurements and the slides' features stay.
        </DeleteDialog>
      )}
    </>
  );
}
