import { Modal, Stack } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import type { Schemas } from "../../api/client";
import { similarQuery } from "../../api/results";
import { Loading } from "../../components/Boundary";
import { Callout } from "../../components/Callout";
import { Hint } from "../../components/Section";
import { Gallery } from "../../concepts/Gallery";
import { count, number } from "../../wording";
import type { Model } from "../context";

interface Props {
  model: Model;
  like: Schemas["Spot"];
  onClose: () => void;
}

export function SimilarDialog({ model: { analysis }, like, onClose }: Props) {
  const { data: found, error, isPending } = useQuery(similarQuery(analysis, like));
  return (
    <Modal opened title="Similar patches in other patients" size="70rem" onClose={onClose}>
      <Stack>
        {isPending && <Loading height={400} />}
        <Callout kind="problem">{error?.message}</Callout>
        {found && (
          <>
            <Hint>
              The most alike first, with their cosines, and at most two of each patient.{" "}
              {found.patients_searched === found.patients
                ? `Every patch of ${count(found.patients, "other patient")} was compared.`
                : `Every patch of the ${count(found.patients_searched, "likeliest patient")} was compared, and a sample of the other ${number(found.patients - found.patients_searched)}.`}
            </Hint>
            <Gallery
              analysisId={analysis.id}
              label="Similar patches"
              patches={found.patches}
              columns={8}
              caption={({ patient, score }) => `${patient} · ${score.toFixed(2)}`}
            />
          </>
        )}
      </Stack>
    </Modal>
  );
}
