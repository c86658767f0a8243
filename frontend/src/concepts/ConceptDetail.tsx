import { Button, Group, Title } from "@mantine/core";
import { useMutation, useSuspenseQuery } from "@tanstack/react-query";
import { useNavigate } from "react-router";
import { conceptDetailQuery } from "../api/results";
import { useQueryParams } from "../app/address";
import { Chart } from "../charts/Chart";
import { useCohort } from "../cohort/useCohort";
import { Callout } from "../components/Callout";
import { Hint } from "../components/Section";
import { slideIdOf } from "../dashboard/patientColumns";
import type { Shown } from "../dashboard/shown";
import { useDraft } from "../marking/draft";
import { discardTry } from "./actions";
import { Gallery } from "./Gallery";

export const DASHED = "A dashed one has the score, but the model pays it less attention.";

export const NO_PATCHES = "There are no patches to show. They need the slides, and features with coordinates.";

export function ConceptDetail({ analysis, results, name }: Shown & { name: string }) {
  const { links } = useCohort();
  const navigate = useNavigate();
  const { gallery, scatter_chart: scatter } = useSuspenseQuery(conceptDetailQuery(analysis, name)).data;

  function openPatient(position: number) {
    const patient = results.patients[position]!;
    const slideId = slideIdOf(patient);
    void navigate(
      slideId
        ? links.viewer(slideId, { analysis: analysis.id, concept: name })
        : links.patient(analysis.id, patient.patient),
    );
  }

  return (
    <>
      <Callout kind="warning">{gallery.length > 0 && results.profile_caveat}</Callout>
      <Gallery analysisId={analysis.id} patches={gallery} columns={6} concept={name} />
      <Hint>
        {gallery.length
          ? `Patches with a high score and high attention, each from another patient. ${gallery.some((patch) => patch.little_attention) ? DASHED : ""} Click one to see its slide. Encoders misread some terms, so say whether each is right.`
          : NO_PATCHES}
      </Hint>
      <Title order={3} mt="xs">
        Against the prediction
      </Title>
      <Hint>{scatter.how_to_read} Click a point to open that patient.</Hint>
      <Chart chart={scatter} onPick={openPatient} />
    </>
  );
}

export function TriedActions({ analysis, results, id, onGone }: Shown & { id: string; onGone: () => void }) {
  const { begin } = useDraft(analysis.id);
  const [, change] = useQueryParams<"review">();
  // It leaves the screen first, or it would be asked for again once it is gone.
  const discarding = useMutation({ mutationFn: () => discardTry(analysis.id, id), onMutate: onGone });
  const tried = results.tries.find((one) => one.id === id);

  function refine() {
    begin({ name: tried!.name, ...tried!.marks });
    change({ review: "marks" });
  }

  return (
    <Group gap="xs">
      {tried?.marks && (
        <Button size="xs" variant="default" onClick={refine}>
          Refine
        </Button>
      )}
      <Button size="xs" variant="default" loading={discarding.isPending} onClick={() => discarding.mutate()}>
        Remove from the profile
      </Button>
    </Group>
  );
}
