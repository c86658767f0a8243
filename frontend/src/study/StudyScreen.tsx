import { Button, Menu } from "@mantine/core";
import { useMutation, useSuspenseQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useNavigate } from "react-router";
import { Stages } from "../analysis/Stages";
import { answer, api, type Schemas } from "../api/client";
import { cohortsQuery } from "../api/queries";
import { inStudy, studyQuery } from "../api/results";
import { urls } from "../api/urls";
import { usePathParam } from "../app/address";
import { Loading } from "../components/Boundary";
import { Callout } from "../components/Callout";
import { DeleteDialog, NameDialog } from "../components/dialogs";
import { DownloadMenu } from "../components/DownloadMenu";
import { MoreMenu } from "../components/MoreMenu";
import { Page } from "../components/Page";
import { Hint, Section } from "../components/Section";
import { may } from "../sharing/roles";
import { count } from "../wording";
import { Members } from "./Members";
import { StudyResults } from "./StudyResults";
import { useResults } from "./useResults";

type Study = Schemas["StudyOut"];

export function StudyScreen() {
  const { data: study } = useSuspenseQuery(studyQuery(usePathParam("studyId")));
  const { results, error, behind } = useResults(study);
  const acting = useMutation({
    mutationFn: (act: "start" | "cancel") => answer(api.POST(`/api/v1/studies/{study_id}/${act}`, inStudy(study.id))),
  });
  const done = study.members.filter(({ state }) => state === "done").length;
  const unfinished = study.running || done < study.members.length || study.problem !== null;
  const outOfDate = results?.out_of_date ?? [];
  const mayAct = useMayAct(study, outOfDate);
  const blocking = study.running ? [] : study.members.filter(({ problem }) => problem);
  const button = blocking.length ? null : mayAct ? (
    <Button
      variant="default"
      flex="none"
      loading={acting.isPending}
      onClick={() => acting.mutate(study.running ? "cancel" : "start")}
    >
      {study.running ? "Cancel" : unfinished ? "Resume" : "Update"}
    </Button>
  ) : (
    <Hint>It is up to the editors of its cohorts.</Hint>
  );
  return (
    <Page
      title={study.name}
      back={{ to: "/", label: "All cohorts" }}
      actions={
        <>
          <DownloadMenu names={results?.downloads} urlOf={(name) => urls.download("studies", study.id, name)} />
          <Actions study={study} />
        </>
      }
    >
      {unfinished && (
        <Section
          title={study.running ? "Running" : "Not finished"}
          hint={`${done} of ${count(study.members.length, "analysis", "analyses")} done. Results appear as they come, and you can close this page.`}
          actions={button}
        >
          {study.stage && <Stages stages={[study.stage]} />}
          <Callout kind="problem">{study.problem}</Callout>
          <Members members={study.members.filter(({ state }) => state === "failed" || state === "cancelled")} />
        </Section>
      )}
      {blocking.length > 0 && (
        <Section title="The study cannot be updated" hint="It keeps the results that it has.">
          <Members members={blocking} />
        </Section>
      )}
      <Callout kind="warning" title="Some results are out of date." action={!unfinished && button}>
        {outOfDate.some((id) => !blocking.some((one) => one.id === id)) &&
          "Their slides, outcomes or settings have changed since."}
      </Callout>
      <Callout kind="note">{behind && results && !study.running && "The last results are being added."}</Callout>
      <Callout kind="problem">{error?.message}</Callout>
      <Callout kind="note">{!study.members.length && "All of this study's analyses have been deleted."}</Callout>
      {study.result_key &&
        (results ? <StudyResults study={study} results={results} /> : !error && <Loading height={400} />)}
    </Page>
  );
}

/** Starting or cancelling a study does so to its analyses. */
function useMayAct({ members, running }: Study, outOfDate: string[]) {
  const { data: cohorts } = useSuspenseQuery(cohortsQuery);
  const editable = ({ cohort_id }: Schemas["MemberOut"]) =>
    cohorts.some((one) => one.id === cohort_id && may(one, "editor"));
  const touched = members.filter(({ id, state }) =>
    running ? state === "running" : state !== "done" || outOfDate.includes(id),
  );
  return touched.every(editable);
}

function Actions({ study }: { study: Study }) {
  const navigate = useNavigate();
  const [dialog, setDialog] = useState<"rename" | "delete">();
  const close = () => setDialog(undefined);
  const rename = (name: string) =>
    answer(api.PATCH("/api/v1/studies/{study_id}", { ...inStudy(study.id), body: { name } }));

  async function remove() {
    await answer(api.DELETE("/api/v1/studies/{study_id}", inStudy(study.id)));
    await navigate("/", { flushSync: true });
  }

  return (
    <>
      <MoreMenu of="this study">
        <Menu.Item onClick={() => setDialog("rename")}>Rename</Menu.Item>
        <Menu.Item color="red.8" onClick={() => setDialog("delete")}>
          Delete
        </Menu.Item>
      </MoreMenu>
      {dialog === "rename" && (
        <NameDialog title="Rename the study" verb="Rename" initial={study.name} action={rename} onClose={close} />
      )}
      {dialog === "delete" && (
        <DeleteDialog name={study.name} action={remove} onClose={close}>
          The study goes to the bin. Its analyses stay in their cohorts, and any that are running go on.
        </DeleteDialog>
      )}
    </>
  );
}
