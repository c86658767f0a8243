import { Select } from "@mantine/core";
import { useNavigate } from "react-router";
import type { Schemas } from "../api/client";
import { Facts } from "../components/Facts";
import { RiskGroup } from "../dashboard/RiskGroup";
import { number } from "../wording";

interface Props {
  patient: Schemas["PatientResult"];
  results: Schemas["ResultsOut"];
  slideId: string;
  linkTo: (slideId: string) => string;
}

export function PatientFacts({ patient, results, slideId, linkTo }: Props) {
  const navigate = useNavigate();
  const time = [number(patient.time, 1), results.time_unit].join(" ");
  const facts = {
    Patient: patient.patient,
    Outcome: patient.event ? `Event at ${time}` : `No event by ${time}`,
    "Predicted risk": <RiskGroup group={patient.risk_group} />,
    "Risk percentile": number(patient.risk_percentile),
    "Held out in": `Fold ${patient.fold + 1} of ${results.c_index.folds.length}`,
  };
  return (
    <>
      <Facts facts={facts} />
      {patient.slides.length > 1 && (
        <Select
          label={`The patient's ${patient.slides.length} slides`}
          data={patient.slides.map(({ id, name }) => ({ value: id, label: name }))}
          value={slideId}
          onChange={(id) => id && void navigate(linkTo(id), { replace: true })}
        />
      )}
    </>
  );
}
