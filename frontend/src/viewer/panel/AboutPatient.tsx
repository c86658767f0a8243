import { Anchor, Select } from "@mantine/core";
import { Link } from "react-router";
import { useCohort } from "../../cohort/useCohort";
import { Callout } from "../../components/Callout";
import { FirstLook } from "../../dashboard/FirstLook";
import { PatientFacts } from "../../patient/PatientFacts";
import type { Model } from "../context";
import { useShowSlide } from "./SlideChooser";

export function AboutPatient({ model: { analysis, results }, slideId }: { model: Model; slideId: string }) {
  const [{ links }, show] = [useCohort(), useShowSlide()];
  const patient = results.patients.find(({ slides }) => slides.some(({ id }) => id === slideId));
  const slides = patient?.slides.flatMap(({ id, name }) => (id ? [{ value: id, label: name }] : [])) ?? [];
  return (
    <>
      {patient && (
        <>
          <PatientFacts patient={patient} results={results} />
          <Anchor component={Link} to={links.patient(analysis.id, patient.patient)} size="sm">
            Why this prediction?
          </Anchor>
        </>
      )}
      {slides.length > 1 && (
        <Select
          label={`The patient's ${slides.length} slides`}
          size="xs"
          data={slides}
          value={slideId}
          onChange={(id) => id && show(id)}
        />
      )}
      <Callout kind="warning">{analysis.out_of_date && "These results are out of date."}</Callout>
      <FirstLook analysis={analysis} results={results} narrow />
    </>
  );
}
