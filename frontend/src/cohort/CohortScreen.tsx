import { Menu } from "@mantine/core";
import { useState } from "react";
import { Link, Navigate, Outlet, useNavigate } from "react-router";
import { answer, api, type Schemas } from "../api/client";
import { inCohort } from "../api/queries";
import { Boundary } from "../components/Boundary";
import { DeleteDialog, NameDialog } from "../components/dialogs";
import { MoreMenu } from "../components/MoreMenu";
import { Page } from "../components/Page";
import { For } from "../sharing/For";
import { ShareButton } from "../sharing/ShareButton";
import { cancelUploads, useUploads } from "../uploads/queue";
import { Steps } from "./Steps";
import { useCohort } from "./useCohort";
import { useSteps } from "./useSteps";

export function CohortScreen() {
  const { cohort, links } = useCohort();
  if (cohort.simulation) return <Navigate replace to={links.example} />;
  return (
    <Page
      title={cohort.name}
      back={{ to: "/", label: "All cohorts" }}
      actions={
        <>
          <ShareButton />
          <For role="editor">
            <CohortMenu />
          </For>
        </>
      }
    >
      <Steps />
      <Boundary>
        <Outlet />
      </Boundary>
    </Page>
  );
}

export function ToNextStep() {
  return <Navigate replace to={useSteps().first.to} />;
}

function CohortMenu() {
  const { cohort, links } = useCohort();
  const uploads = useUploads(cohort.id);
  const navigate = useNavigate();
  const [dialog, setDialog] = useState<"rename" | "stain" | "delete">();
  const close = () => setDialog(undefined);

  const change = (body: Schemas["CohortChange"]) =>
    answer(api.PATCH("/api/v1/cohorts/{cohort_id}", { ...inCohort(cohort.id), body }));

  async function remove() {
    cancelUploads(uploads);
    await answer(api.DELETE("/api/v1/cohorts/{cohort_id}", inCohort(cohort.id)));
    // Gone from the screen before anything is read again.
    await navigate("/", { flushSync: true });
  }

  return (
    <>
      <MoreMenu of="this cohort">
        <Menu.Item onClick={() => setDialog("rename")}>Rename</Menu.Item>
        <Menu.Item onClick={() => setDialog("stain")}>Stain: {cohort.stain}</Menu.Item>
        <For role="owner">
          <Menu.Item component={Link} to={links.auditLog}>
            Audit log
          </Menu.Item>
          <Menu.Item component={Link} to={links.purge}>
            Purge a patient
          </Menu.Item>
          <Menu.Item color="red.8" onClick={() => setDialog("delete")}>
            Delete
          </Menu.Item>
        </For>
      </MoreMenu>
      {dialog === "rename" && (
        <NameDialog
          title="Rename the cohort"
          verb="Rename"
          initial={cohort.name}
          action={(name) => change({ name })}
          onClose={close}
        />
      )}
      {dialog === "stain" && (
        <NameDialog
          title="The cohort's stain"
          verb="Save"
          label="Stain"
          description="Such as PAS or Masson's trichrome. It takes the place of H&E in the sentences that terms are read in."
          initial={cohort.stain}
          action={(stain) => change({ stain })}
          onClose={close}
        />
      )}
      {dialog === "delete" && (
        <DeleteDialog name={cohort.name} action={remove} onClose={close}>
          It goes to the bin with its slides, tables, analyses and results, also for those it is shared with. What is
          running is cancelled. Slides that were added from a folder on the server stay in that folder.
        </DeleteDialog>
      )}
    </>
  );
}
