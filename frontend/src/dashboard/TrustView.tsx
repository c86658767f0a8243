import { Group, Select, Stack } from "@mantine/core";
import { useSuspenseQuery } from "@tanstack/react-query";
import { useNavigate } from "react-router";
import { partQuery } from "../api/results";
import { Panels } from "../charts/Panels";
import { useCohort } from "../cohort/useCohort";
import { Callout } from "../components/Callout";
import { Hint } from "../components/Section";
import { Profile } from "../concepts/Profile";
import classes from "./Dashboard.module.css";
import type { Shown } from "./shown";
import { useKeepList } from "./usePatientList";
import { useQuestions } from "./useQuestions";

export function TrustView(shown: Shown) {
  const { analysis, results } = shown;
  const { links } = useCohort();
  const keep = useKeepList();
  const navigate = useNavigate();
  const { panels, artefact_chart: artefacts } = useSuspenseQuery(partQuery(analysis, "trust")).data;
  const { columns, site, ask, mayEdit } = useQuestions(analysis);
  const openPatient = (position: number) =>
    void navigate(keep(links.patient(analysis.id, results.patients[position]!.patient)));
  return (
    <Stack>
      <Group align="flex-end" wrap="nowrap">
        <Select
          label="The column that holds the site"
          placeholder={columns.length ? "None" : "The table has no other columns"}
          w={280}
          flex="none"
          searchable
          disabled={!columns.length || !mayEdit}
          data={columns}
          value={site}
          onChange={(site) => ask({ site })}
        />
        <Group h={36}>
          <Hint>
            {site
              ? mayEdit && "To train with sites kept apart, choose Change settings, and then Advanced."
              : "Without one, the commonest shortcut goes unchecked."}
          </Hint>
        </Group>
      </Group>
      <Panels panels={panels} onPick={openPatient} />
      {artefacts ? (
        <div className={classes.charts}>
          <Profile {...shown} chart={artefacts} concepts={results.artefacts} />
        </div>
      ) : (
        <Callout kind="note">
          Pen, blur, folds and blood are checked by name where the concepts come from an encoder that reads text. Here,{" "}
          {!mayEdit && "an editor can "}
          mark a few patches of each as a concept.
        </Callout>
      )}
    </Stack>
  );
}
