import { Button, Checkbox, Grid, Group, Loader, MultiSelect, NumberInput, Stack, TextInput } from "@mantine/core";
import { useDebouncedValue, useInputState, useSetState } from "@mantine/hooks";
import { useMutation, useQuery, useSuspenseQueries } from "@tanstack/react-query";
import { useNavigate } from "react-router";
import { answer, api, type Schemas } from "../api/client";
import { cohortsQuery, dictionariesQuery, encodersQuery } from "../api/queries";
import { studyPreviewQuery } from "../api/results";
import { useQueryParams } from "../app/address";
import { studyLink } from "../app/links";
import { AdvancedPanel } from "../components/AdvancedPanel";
import { Boundary } from "../components/Boundary";
import { Callout } from "../components/Callout";
import { Facts } from "../components/Facts";
import { Page } from "../components/Page";
import { Section } from "../components/Section";
import { filled } from "../dictionaries/dictionaries";
import { DictionaryChoice } from "../dictionaries/DictionaryChoice";
import { Lines } from "../dictionaries/Lines";
import { bytes, duration } from "../wording";
import { ExistingAnalyses, OutcomeChoices } from "./choices";

const TYPING_PAUSE_MS = 300;
const WHOLE = { allowNegative: false, allowDecimal: false, hideControls: true };

export function StudyFormScreen() {
  const navigate = useNavigate();
  const [{ outcome }] = useQueryParams<"outcome">();
  const [{ data: cohorts }, { data: offered }, { data: dictionaries }] = useSuspenseQueries({
    queries: [cohortsQuery, encodersQuery, dictionariesQuery],
  });
  const [name, setName] = useInputState("");
  const [form, change] = useSetState({
    outcome_sets: outcome ? [outcome] : [],
    encoders: [] as string[],
    analyses: [] as string[],
    terms: dictionaries[0]!.terms,
    templates: dictionaries[0]!.templates,
    text_only: true,
    quick: false,
    one_slide_each: false,
    patch_px: null as number | null,
    seed: 0,
  });

  const { outcome_sets, encoders, text_only, quick, one_slide_each, patch_px, seed } = form;
  const settings = {
    terms: filled(form.terms),
    templates: filled(form.templates),
    quick,
    one_slide_each,
    patch_px,
    seed,
  };
  const designed = outcome_sets.length > 0 && encoders.length > 0;
  const draft = { design: designed ? { outcome_sets, encoders, text_only, settings } : null, analyses: form.analyses };
  const complete = designed || (form.analyses.length > 0 && !outcome_sets.length && !encoders.length);
  const [settled] = useDebouncedValue(JSON.stringify(draft), TYPING_PAUSE_MS);
  const preview = useQuery(studyPreviewQuery(JSON.parse(settled) as Schemas["StudyDraft"]));
  const cost = designed && !preview.data?.problem && preview.data;

  const starting = useMutation({
    async mutationFn() {
      const study = await answer(api.POST("/api/v1/studies", { body: { ...draft, name: name.trim() || "Study" } }));
      await navigate(studyLink(study.id));
    },
    meta: { showsOwnError: true },
  });

  const option = (key: "text_only" | "quick" | "one_slide_each", label: string, description: string) => (
    <Checkbox
      {...{ label, description }}
      checked={form[key]}
      onChange={(event) => change({ [key]: event.currentTarget.checked })}
    />
  );

  return (
    <Page title="New study" back={{ to: "/", label: "All cohorts" }}>
      <Grid>
        <Grid.Col span={8}>
          <Stack>
            <Section title="Cohorts" hint="Choose an outcome of each cohort that takes part.">
              <Boundary height={60}>
                <OutcomeChoices
                  cohorts={cohorts}
                  value={outcome_sets}
                  onChange={(outcome_sets) => change({ outcome_sets })}
                />
              </Boundary>
            </Section>
            <Section
              title="Models"
              hint="One is trained for each cohort and encoder. An encoder that does not read text is explained by those that do, or else by each cohort's example images. Features that a cohort has already are used as they are."
            >
              <MultiSelect
                label="Encoders"
                placeholder="Choose one or more"
                searchable
                data={offered.encoders.map(({ name, title, reads_text, installed }) => ({
                  value: name,
                  label: [title, !reads_text && "images only", !installed && "to download"].filter(Boolean).join(" · "),
                }))}
                value={encoders}
                onChange={(encoders) => change({ encoders })}
              />
              {option(
                "text_only",
                "Text-only models too",
                "They see only the terms, and so show whether the dictionary is enough.",
              )}
              {option("quick", "Quick training", "Train one setting of each model instead of choosing among nine.")}
              {option(
                "one_slide_each",
                "One slide for each patient",
                "Draw one at random, as the paper does, instead of pooling.",
              )}
            </Section>
            <Section title="Concepts">
              <DictionaryChoice lists={form} onChange={change} />
            </Section>
            <Section
              title="Analyses that exist"
              hint="Set them beside the new ones or beside each other: a frozen model on a second cohort, say."
            >
              <Boundary height={60}>
                <ExistingAnalyses
                  cohorts={cohorts}
                  value={form.analyses}
                  onChange={(analyses) => change({ analyses })}
                />
              </Boundary>
            </Section>
            <AdvancedPanel>
              <Group grow>
                <NumberInput
                  {...WHOLE}
                  label="Patch size in pixels"
                  placeholder="Each encoder's own"
                  onChange={(typed) => change({ patch_px: Number(typed) || null })}
                />
                <NumberInput
                  {...WHOLE}
                  label="Random seed"
                  placeholder="0"
                  onChange={(typed) => change({ seed: Number(typed) })}
                />
              </Group>
              <Lines list="templates" lists={form} onChange={change} />
            </AdvancedPanel>
          </Stack>
        </Grid.Col>
        <Grid.Col span={4}>
          <Section
            title="Before you start"
            actions={preview.isFetching && <Loader size="xs" />}
            pos="sticky"
            top="calc(var(--header-height) + 1rem)"
          >
            <TextInput label="Name of this study" placeholder="Study" maxLength={255} value={name} onChange={setName} />
            {cost && (
              <Facts
                facts={{
                  "Models to train": cost.analyses,
                  Time: cost.seconds === null ? "not measured yet" : duration(cost.seconds),
                  "Disk space": bytes(cost.disk_bytes),
                }}
              />
            )}
            <Callout kind="note">{!complete && "Choose cohorts and encoders, or only analyses that exist."}</Callout>
            <Callout kind="problem">
              {preview.data?.problem ?? preview.error?.message ?? starting.error?.message}
            </Callout>
            <Button
              size="md"
              disabled={!complete || Boolean(preview.data?.problem)}
              loading={starting.isPending}
              onClick={() => starting.mutate()}
            >
              Run the study
            </Button>
          </Section>
        </Grid.Col>
      </Grid>
    </Page>
  );
}
