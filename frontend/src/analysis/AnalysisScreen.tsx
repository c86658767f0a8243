import { Button, Menu } from "@mantine/core";
import { useMutation, useSuspenseQuery } from "@tanstack/react-query";
import { useDeferredValue, useState } from "react";
import { Link, useNavigate } from "react-router";
import type { Schemas } from "../api/client";
import { analysisQuery } from "../api/queries";
import { usePathParam } from "../app/address";
import { newStudyLink } from "../app/links";
import { isCurrent } from "../cohort/standing";
import { useCohort } from "../cohort/useCohort";
import { Boundary } from "../components/Boundary";
import { DeleteDialog, NameDialog } from "../components/dialogs";
import { MoreMenu } from "../components/MoreMenu";
import { Page } from "../components/Page";
import { Dashboard } from "../dashboard/Dashboard";
import { Downloads } from "../dashboard/Downloads";
import { KeepModel } from "../dashboard/KeepModel";
import { Planted } from "../example/Planted";
import { For } from "../sharing/For";
import { changeAnalysis, deleteAnalysis, runAgain } from "./actions";
import { RunStatus } from "./RunStatus";

export function AnalysisScreen() {
  const { cohort, links } = useCohort();
  const { data: analysis } = useSuspenseQuery(analysisQuery(usePathParam("analysisId")));
  // Deferred, so that the old results stay on the screen while the new are fetched.
  const shown = useDeferredValue(analysis);
  return (
    <Page
      title={analysis.name}
      back={{ to: links.analyses, label: "Analyses" }}
      actions={
        <>
          {analysis.result_key && <Downloads analysis={analysis} />}
          {analysis.result_key && <KeepModel key={analysis.result_key} analysis={analysis} />}
          <For role="editor">
            <Actions analysis={analysis} />
          </For>
        </>
      }
    >
      {cohort.simulated && <Planted />}
      <RunStatus analysis={analysis} />
      {shown.result_key && (
        <Boundary height={400}>
          <Dashboard analysis={shown} />
        </Boundary>
      )}
    </Page>
  );
}

function Actions({ analysis }: { analysis: Schemas["AnalysisOut"] }) {
  const { links } = useCohort();
  const navigate = useNavigate();
  const [dialog, setDialog] = useState<"rename" | "delete">();
  const close = () => setDialog(undefined);
  const repeating = useMutation({ mutationFn: async () => navigate(links.analysis((await runAgain(analysis.id)).id)) });

  async function remove() {
    await deleteAnalysis(analysis.id);
    // Gone from the screen before anything is read again.
    await navigate(links.analyses, { flushSync: true });
  }

  return (
    <>
      {analysis.state !== "running" && (
        <Button component={Link} to={links.editAnalysis(analysis.id)} variant="default">
          Change settings
        </Button>
      )}
      <MoreMenu of="this analysis">
        <Menu.Item disabled={!isCurrent(analysis)} onClick={() => repeating.mutate()}>
          Run again, to reproduce it
        </Menu.Item>
        {analysis.outcome_set_id && (
          <Menu.Item component={Link} to={newStudyLink(analysis.outcome_set_id)}>
            Compare with text-only and other encoders
          </Menu.Item>
        )}
        <Menu.Item onClick={() => setDialog("rename")}>Rename</Menu.Item>
        <Menu.Item color="red.8" onClick={() => setDialog("delete")}>
          Delete
        </Menu.Item>
      </MoreMenu>
      {dialog === "rename" && (
        <NameDialog
          title="Rename the analysis"
          verb="Rename"
          initial={analysis.name}
          action={(name) => changeAnalysis(analysis, { name })}
          onClose={close}
        />
      )}
      {dialog === "delete" && (
        <DeleteDialog name={analysis.name} action={remove} onClose={close}>
          It goes to the bin, with its model and results. The slides and their features stay, for other analyses.
        </DeleteDialog>
      )}
    </>
  );
}
