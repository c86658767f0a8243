import type { Schemas } from "../api/client";
import { Callout } from "../components/Callout";
import { Facts } from "../components/Facts";
import { predictionColumns } from "../dashboard/patientColumns";
import { number } from "../wording";

interface Props {
  patient: Schemas["PatientResult"];
  results: Schemas["ResultsOut"];
}

function outcomeOf({ time, event }: Schemas["PatientResult"], unit: string | null) {
  return time === null ? null : [event ? "Event at" : "No event by", number(time, 2), unit].join(" ");
}

export function PatientFacts({ patient, results }: Props) {
  const outcome = outcomeOf(patient, results.time_unit);
  const folds = Math.max(...results.patients.map(({ fold }) => fold)) + 1;
  const facts = {
    Patient: patient.patient,
    ...(patient.label !== null && { Label: patient.label }),
    ...(outcome && { Outcome: outcome }),
    ...Object.fromEntries(
      predictionColumns(results)
        .toReversed()
        .map(({ title, cell }) => [title, cell(patient)]),
    ),
    ...(results.cross_validated && { "Held out in": `Fold ${patient.fold + 1} of ${folds}` }),
  };
  return (
    <>
      <Facts facts={facts} />
      <Callout kind="warning">
        {patient.was_in_training && "The model was trained on this patient, so its prediction is no test of it."}
      </Callout>
    </>
  );
}
