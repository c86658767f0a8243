import { Button, Grid, Group, Select, Stack, TextInput } from "@mantine/core";
import { useInputState, useSetState } from "@mantine/hooks";
import { useMutation, useSuspenseQueries } from "@tanstack/react-query";
import { useState } from "react";
import { useNavigate } from "react-router";
import { startAnalysis } from "../analysis/actions";
import { answer, api, type Schemas } from "../api/client";
import { analysisQuery, encodersQuery, inAnalysis, inCohort, outcomeSetsQuery, slidesQuery } from "../api/queries";
import { queryClient } from "../api/queryClient";
import { useCohort } from "../cohort/useCohort";
import { Boundary } from "../components/Boundary";
import { Callout } from "../components/Callout";
import { Section } from "../components/Section";
import { Advanced } from "./Advanced";
import { EncoderCards } from "./EncoderCards";
import { ExampleConcepts } from "./ExampleConcepts";
import { Terms } from "./lines";
import { PatientSubset } from "./PatientSubset";
import { tidied, type Settings } from "./settings";
import { SlidesLeftOut } from "./SlidesLeftOut";
import { Summary } from "./Summary";
import { usePreview } from "./usePreview";

interface Props {
  existing?: Schemas["AnalysisOut"];
  initial: { outcomeSetId: string; settings: Settings };
}

export function AnalysisForm({ existing, initial }: Props) {
  const { cohort, links } = useCohort();
  const navigate = useNavigate();
  const [{ data: outcomeSets }, { data: encoders }, { data: slides }] = useSuspenseQueries({
    queries: [outcomeSetsQuery(cohort.id), encodersQuery, slidesQuery(cohort.id)],
  });
  const [typedName, setName] = useInputState(existing?.name ?? "");
  const [outcomeSetId, setOutcomeSetId] = useState(initial.outcomeSetId);
  const [settings, onChange] = useSetState(initial.settings);

  const outcomeSet = outcomeSets.find(({ id }) => id === outcomeSetId);
  const encoder = encoders.encoders.find(({ name }) => name === settings.encoder);
  const draft = { outcome_set_id: outcomeSetId, settings: tidied(settings) };
  const { preview, canStart } = usePreview(cohort.id, draft, slides);

  // Once created it is changed, not created again, should starting fail and be tried anew.
  const [savedId, setSavedId] = useState(existing?.id);
  const starting = useMutation({
    async mutationFn() {
      const body = { ...draft, name: typedName.trim() || (outcomeSet?.name ?? "") };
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
            <Group grow>
              <Select
                label="Outcome"
                data={outcomeSets.map(({ id, name }) => ({ value: id, label: name }))}
                value={outcomeSetId}
                onChange={(id) => id && setOutcomeSetId(id)}
              />
              <TextInput
                label="Name of this analysis"
                placeholder={outcomeSet?.name}
                maxLength={255}
                value={typedName}
                onChange={setName}
              />
            </Group>
          </Section>
          <Section
            title="Encoder"
            hint="It turns each patch of tissue into numbers. One that reads text can also look for any term that you type."
          >
            <EncoderCards encoders={encoders} slides={slides} {...form} />
          </Section>
          <Section
            title="Concepts"
            hint="The histology in which the model is explained. The model itself is trained without them."
          >
            <Terms encoder={encoder} {...form} />
            <ExampleConcepts {...form} />
          </Section>
          <Section
            title="Patients and slides"
            hint="All that have an outcome are analysed, unless you narrow them here."
          >
            <Boundary height={60}>{outcomeSet && <PatientSubset outcomeSet={outcomeSet} {...form} />}</Boundary>
            <SlidesLeftOut slides={slides} {...form} />
          </Section>
          <Advanced encoder={encoder} {...form} />
        </Stack>
      </Grid.Col>
      <Grid.Col span={4}>
        <Summary preview={preview}>
          <Callout kind="problem">{starting.error?.message}</Callout>
          <Button size="md" disabled={!canStart} loading={starting.isPending} onClick={() => starting.mutate()}>
            {existing ? "Save and start" : "Start"}
          </Button>
        </Summary>
      </Grid.Col>
    </Grid>
  );
}
