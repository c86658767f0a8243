import { Button, Grid, Select, Stack, Text, TextInput } from "@mantine/core";
import { useDebouncedValue, useInputState } from "@mantine/hooks";
import { useMutation, useQuery, useSuspenseQueries } from "@tanstack/react-query";
import { useState } from "react";
import { useNavigate, useParams } from "react-router";
import { answer, api, type Schemas } from "../../api/client";
import { analysesQuery, encodersQuery, inCohort, outcomeSetsQuery } from "../../api/queries";
import { NotFound } from "../../app/NotFound";
import { Loading } from "../../components/Boundary";
import { Callout } from "../../components/Callout";
import { Page } from "../../components/Page";
import { LeftOut, RosterCounts } from "../../components/roster";
import { Section } from "../../components/Section";
import { useMorphometry } from "../links";
import { fusionPreviewQuery, type Fusion } from "../queries";
import { MEASURED, useStanding } from "../standing";
import { changeFusion, startFusion } from "./actions";
import { EmbeddingFields } from "./EmbeddingFields";
import { describeEndpoint, OutcomeFields, outcomeDefaults } from "./OutcomeFields";

type Draft = Required<Schemas["FusionDraft"]>;

const TYPING_PAUSE_MS = 300;

export function FusionFormScreen() {
  const { links } = useMorphometry();
  const { fusionId } = useParams();
  const existing = useStanding().fusions.find(({ id }) => id === fusionId);
  if (fusionId && !existing) return <NotFound />;
  const back = {
    to: existing ? links.fusion(existing.id) : links.view("fusions"),
    label: existing?.name ?? "Fusion studies",
  };
  return (
    <Page title={existing ? "Change the fusion study" : "New fusion study"} back={back}>
      {/* The list may have been read before the fusion study last changed, and the form copies it only once. */}
      <FusionForm key={JSON.stringify(existing?.settings)} existing={existing} />
    </Page>
  );
}

/** The latest outcome, and the tiles that the latest analysis has embedded already. */
function useFirstDraft(): Draft {
  const { cohort } = useMorphometry();
  const source = useStanding().sources[0]?.value ?? MEASURED;
  const [outcomeSets, analyses, encoders] = useSuspenseQueries({
    queries: [outcomeSetsQuery(cohort.id), analysesQuery(cohort.id), encodersQuery],
  });
  const { encoder, features, patch_px, magnification, first_look, exact } = analyses.data.at(-1)?.settings ?? {};
  const atHand = encoder ?? encoders.data.encoders.find(({ installed }) => installed)?.name;
  const embeddings = features ? [{ features }] : atHand && cohort.slides ? [{ encoder: atHand }] : [];
  const outcomeSet = outcomeSets.data.at(-1);
  const table = source === MEASURED ? null : source;
  return {
    outcome_set_id: outcomeSet?.id ?? null,
    settings: { table, embeddings, patch_px, magnification, first_look, exact, ...outcomeDefaults(outcomeSet) },
  };
}

function FusionForm({ existing }: { existing?: Fusion }) {
  const { cohort, links } = useMorphometry();
  const { sources, fusions } = useStanding();
  const navigate = useNavigate();
  const first = useFirstDraft();
  const [name, setName] = useInputState(existing?.name ?? `Fusion study ${fusions.length + 1}`);
  const [draft, setDraft] = useState<Draft>(
    existing ? { outcome_set_id: existing.outcome_set_id, settings: existing.settings } : first,
  );
  const { settings } = draft;
  const onChange = (changes: Schemas["FusionSettings"], outcome_set_id = draft.outcome_set_id) =>
    setDraft({ outcome_set_id, settings: { ...settings, ...changes } });

  const [settled] = useDebouncedValue(draft, TYPING_PAUSE_MS);
  const preview = useQuery(fusionPreviewQuery(cohort.id, settled));
  const isCurrent = settled === draft && !preview.isPlaceholderData;
  const starting = useMutation({
    async mutationFn() {
      const body = { name, ...draft };
      const { id } = await (existing
        ? changeFusion(existing, body)
        : answer(api.POST("/api/v1/cohorts/{cohort_id}/fusions", { ...inCohort(cohort.id), body })));
      // It exists now, so its own screen is the place for a failure to start.
      await startFusion(id).finally(() => navigate(links.fusion(id)));
    },
  });

  return (
    <Grid>
      <Grid.Col span={8}>
        <Stack>
          <Section title="Handcrafted features">
            <Select
              aria-label="Handcrafted features"
              placeholder="None yet"
              data={sources}
              value={settings.table ?? MEASURED}
              onChange={(table) => onChange({ table: table === MEASURED ? null : table })}
            />
          </Section>
          <OutcomeFields outcomeSetId={draft.outcome_set_id} settings={settings} onChange={onChange} />
          <EmbeddingFields settings={settings} onChange={onChange} />
        </Stack>
      </Grid.Col>
      <Grid.Col span={4}>
        <Section title="Summary" pos="sticky" top={68}>
          <TextInput label="Name" maxLength={255} value={name} onChange={setName} />
          {preview.isPending && <Loading height={80} />}
          {preview.data?.counts && <RosterCounts counts={{ ...preview.data.counts, events: 0 }} />}
          {preview.data?.endpoint && <Text size="sm">{describeEndpoint(preview.data.endpoint)}</Text>}
          {preview.data?.counts && <LeftOut counts={preview.data.counts} />}
          <Callout kind="problem">{preview.error?.message ?? preview.data?.problem}</Callout>
          <Button
            disabled={!isCurrent || !preview.isSuccess || preview.data.problem !== null || !name.trim()}
            loading={starting.isPending}
            onClick={() => starting.mutate()}
          >
            Start the fusion study
          </Button>
        </Section>
      </Grid.Col>
    </Grid>
  );
}
