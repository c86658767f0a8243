import { Button, Grid, Group, SegmentedControl, Select, Stack, TextInput } from "@mantine/core";
import { useInputState, useSetState } from "@mantine/hooks";
import { useMutation, useSuspenseQueries } from "@tanstack/react-query";
import { useState } from "react";
import { Link, useNavigate } from "react-router";
import { startAnalysis } from "../analysis/actions";
import { answer, api, type Schemas } from "../api/client";
import { analysisQuery, encodersQuery, inAnalysis, inCohort, outcomeSetsQuery } from "../api/queries";
import { queryClient } from "../api/queryClient";
import { useCohort } from "../cohort/useCohort";
import { useInputs } from "../cohort/useInputs";
import { Boundary } from "../components/Boundary";
import { Callout } from "../components/Callout";
import { Section } from "../components/Section";
import { encoderNamed } from "../models/encoders";
import { Advanced } from "./Advanced";
import { ConceptEncoder } from "./ConceptEncoder";
import { ExampleConcepts } from "./ExampleConcepts";
import { FrozenModel } from "./FrozenModel";
import { Inputs } from "./Inputs";
import { PatchLimit } from "./PatchLimit";
import { PatientSubset } from "./PatientSubset";
import { tidied, type Settings } from "./settings";
import { SlidesLeftOut } from "./SlidesLeftOut";
import { Summary } from "./Summary";
import { Terms } from "./Terms";
import { usePreview } from "./usePreview";

const KINDS = [
  { value: "train", label: "Train a model" },
  { value: "apply", label: "Apply a trained model" },
];

interface Props {
  existing?: Schemas["AnalysisOut"];
  initial: { name: string; outcomeSetId: string | null; settings: Settings };
}

export function AnalysisForm({ existing, initial }: Props) {
  const { cohort, links } = useCohort();
  const navigate = useNavigate();
  const [{ data: outcomeSets }, { data: encoders }] = useSuspenseQueries({
    queries: [outcomeSetsQuery(cohort.id), encodersQuery],
  });
  const { slides, featureSets } = useInputs(cohort.id);
  const [typedName, setName] = useInputState(initial.name);
  const [outcomeSetId, setOutcomeSetId] = useState(initial.outcomeSetId);
  const [settings, onChange] = useSetState(initial.settings);
  const [trains, setTrains] = useState(!initial.settings.model);

  const outcomeSet = outcomeSets.find(({ id }) => id === outcomeSetId);
  const featureSet = featureSets.find(({ id }) => id === settings.features);
  const encoder = encoderNamed(encoders.encoders, featureSet ? featureSet.resolved_encoder : settings.encoder);
  const conceptEncoder = encoderNamed(encoders.encoders, settings.concept_encoder) ?? encoder;
  const suggestedName = outcomeSet?.name ?? "Predictions";
  const complete = Boolean(trains ? outcomeSetId : settings.model);
  const draft = { outcome_set_id: outcomeSetId, settings: tidied(settings) };
  const { preview, canStart } = usePreview(cohort.id, draft, complete, existing?.id);

  function chooseOutcome(id: string | null) {
    setOutcomeSetId(id);
    // Its classes, and in another table its columns, are not those of the last one.
    const sameTable = outcomeSets.find((each) => each.id === id)?.table_id === outcomeSet?.table_id;
    onChange({ explained_class: null, ...(!sameTable && { patients: [], sites_apart: null }) });
  }

  function switchTo(training: boolean) {
    setTrains(training);
    // The patches that a model filled in would otherwise stay on, unseen behind "Advanced".
    onChange({
      model: null,
      explained_class: null,
      text_only: false,
      sites_apart: null,
      ...(settings.model && { patch_px: null, magnification: null }),
    });
  }

  // Once created it is changed, not created again, should starting fail and be tried anew.
  const [savedId, setSavedId] = useState(existing?.id);
  const starting = useMutation({
    async mutationFn() {
      const body = { ...draft, name: typedName.trim() || suggestedName };
      const { id } = await answer(
        savedId
          ? api.PUT("/api/v1/analyses/{analysis_id}", { ...inAnalysis(savedId), body })
          : api.POST("/api/v1/cohorts/{cohort_id}/analyses", { ...inCohort(cohort.id), body }),
      );
      setSavedId(id);
      queryClient.setQueryData(analysisQuery(id).queryKey, await startAnalysis(id));
      await navigate(links.analysis(id));
    },
    meta: { showsOwnError: true },
  });

  const form = { settings, onChange };
  return (
    <Grid>
      <Grid.Col span={8}>
        <Stack>
          <Section title="What to predict">
            <SegmentedControl
              aria-label="Kind of analysis"
              data={KINDS}
              value={trains ? "train" : "apply"}
              onChange={(kind) => switchTo(kind === "train")}
            />
            {!trains && (
              <Boundary height={80}>
                <FrozenModel encoders={encoders.encoders} {...form} />
              </Boundary>
            )}
            <Group grow>
              <Select
                label={trains ? "Outcome" : "Outcome to test it on (optional)"}
                placeholder={trains ? "Choose an outcome" : "None: each slide is a patient"}
                clearable={!trains}
                clearButtonProps={{ "aria-label": "Use no outcome" }}
                disabled={!outcomeSets.length}
                data={outcomeSets.map(({ id, name }) => ({ value: id, label: name }))}
                value={outcomeSetId}
                onChange={chooseOutcome}
              />
              <TextInput
                label="Name of this analysis"
                placeholder={suggestedName}
                maxLength={255}
                value={typedName}
                onChange={setName}
              />
            </Group>
            <Callout
              kind="warning"
              action={
                <Button component={Link} to={links.outcomes} size="xs">
                  Add outcomes
                </Button>
              }
            >
              {trains &&
                !outcomeSets.length &&
                "Training needs outcomes, and the cohort has none yet. A trained model can be applied without."}
            </Callout>
          </Section>
          <Inputs encoders={encoders} slides={slides} featureSets={featureSets} {...form} />
          <Section
            title="Concepts"
            hint={`The histology in which the model is explained, in slides stained with ${cohort.stain}. The cohort's menu changes the stain.`}
          >
            <Terms encoder={conceptEncoder} {...form} />
            <ExampleConcepts {...form} />
            <ConceptEncoder encoders={encoders.encoders} own={encoder} {...form} />
          </Section>
          <Section
            title="Patients and slides"
            hint={`All ${outcomeSet ? "that have an outcome " : ""}are analysed, unless you narrow them here.`}
          >
            <Boundary height={60}>{outcomeSet && <PatientSubset outcomeSet={outcomeSet} {...form} />}</Boundary>
            <SlidesLeftOut slides={featureSet?.files ?? slides} {...form} />
          </Section>
          <PatchLimit readsText={Boolean(conceptEncoder?.reads_text)} {...form} />
          <Advanced
            encoder={encoder}
            conceptEncoder={conceptEncoder}
            trains={trains}
            outcomeSet={outcomeSet}
            {...form}
          />
        </Stack>
      </Grid.Col>
      <Grid.Col span={4}>
        <Summary preview={complete ? preview : undefined}>
          <Callout kind="note">{!complete && `Choose ${trains ? "an outcome" : "a trained model"} first.`}</Callout>
          <Callout kind="problem">{starting.error?.message}</Callout>
          <Button size="md" disabled={!canStart} loading={starting.isPending} onClick={() => starting.mutate()}>
            {existing ? "Save and start" : "Start"}
          </Button>
        </Summary>
      </Grid.Col>
    </Grid>
  );
}
