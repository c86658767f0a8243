import { Button, Group, Title } from "@mantine/core";
import { useMutation, useSuspenseQuery } from "@tanstack/react-query";
import { useNavigate } from "react-router";
import { conceptDetailQuery } from "../api/results";
import { useQueryParams } from "../app/address";
import { Chart } from "../charts/Chart";
import { howToSelect } from "../charts/figure";
import { useCohort } from "../cohort/useCohort";
import { Callout } from "../components/Callout";
import { Hint } from "../components/Section";
import { slideIdOf } from "../dashboard/patientColumns";
import type { Shown } from "../dashboard/shown";
import { useKeepList } from "../dashboard/usePatientList";
import { useDraft } from "../marking/draft";
import { discardTry } from "./actions";
import { ConceptGallery } from "./ConceptGallery";

export function ConceptDetail({ analysis, results, name }: Shown & { name: string }) {
  const { links } = useCohort();
  const navigate = useNavigate();
  const keep = useKeepList();
  const concept = useSuspenseQuery(conceptDetailQuery(analysis, name)).data;
  const scatter = concept.scatter_chart;

  function openPatient(position: number) {
    const patient = results.patients[position]!;
    const slideId = slideIdOf(patient);
    void navigate(
      keep(
        slideId
          ? links.viewer(slideId, { analysis: analysis.id, concept: name })
          : links.patient(analysis.id, patient.patient),
      ),
    );
  }

  return (
    <>
      <Callout kind="warning">{results.profile_caveat}</Callout>
      <ConceptGallery analysis={analysis} concept={concept} />
      <Title order={3} mt="xs">
        Against the prediction
      </Title>
      <Hint>
        {scatter.how_to_read} {howToSelect(scatter)}
      </Hint>
      <Chart chart={scatter} onPick={openPatient} warned={scatter.caveat === results.profile_caveat} />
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
