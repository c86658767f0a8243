/** What there is to say of a patient, which depends on what the model predicts and on what is known of them. */

import type { ReactNode } from "react";
import type { Schemas } from "../api/client";
import { number, roundedPercent } from "../wording";
import { RiskGroup } from "./RiskGroup";

export type Patient = Schemas["PatientResult"];
type Results = Schemas["ResultsOut"];

export interface Column {
  id: string;
  title: string;
  sortKey: (patient: Patient) => number | string | null;
  cell: (patient: Patient) => ReactNode;
}

/** The first is the one to rank patients by. */
export function predictionColumns({ classes, explained_class }: Results): [Column, Column] {
  if (explained_class === null) {
    const risk = (p: Patient) => p.risk_percentile;
    return [
      { id: "risk", title: "Risk percentile", sortKey: risk, cell: (p) => risk(p) !== null && number(risk(p)!) },
      {
        id: "group",
        title: "Risk group",
        sortKey: risk,
        cell: (p) => p.risk_group && <RiskGroup group={p.risk_group} />,
      },
    ];
  }
  const chance = (p: Patient) => p.probabilities?.[classes.indexOf(explained_class)] ?? 0;
  return [
    {
      id: "probability",
      title: `Probability of ${explained_class}`,
      sortKey: chance,
      cell: (p) => roundedPercent(chance(p)),
    },
    { id: "class", title: "Predicted class", sortKey: (p) => p.predicted_class, cell: (p) => p.predicted_class },
  ];
}

/** None where the cohort has no outcomes. */
function outcomeColumns({ patients, time_unit }: Results): Column[] {
  if (patients.some((p) => p.label !== null))
    return [{ id: "label", title: "Label", sortKey: (p) => p.label, cell: (p) => p.label }];
  if (patients.every((p) => p.time === null)) return [];
  return [
    {
      id: "time",
      title: time_unit ? `Time (${time_unit})` : "Time",
      sortKey: (p) => p.time,
      cell: (p) => p.time !== null && number(p.time, 2),
    },
    {
      id: "event",
      title: "Event",
      sortKey: (p) => Number(p.event),
      cell: (p) => p.event !== null && (p.event ? "Yes" : "No"),
    },
  ];
}

/** All that the table can be sorted by. The first is the patient's name. */
export function dataColumns(results: Results): Column[] {
  const fold: Column = { id: "fold", title: "Held out in fold", sortKey: (p) => p.fold, cell: (p) => p.fold + 1 };
  return [
    { id: "patient", title: "Patient", sortKey: (p) => p.patient, cell: (p) => p.patient },
    ...predictionColumns(results),
    ...outcomeColumns(results),
    { id: "slides", title: "Slides", sortKey: (p) => p.slides.length, cell: (p) => p.slides.length },
    ...(results.cross_validated ? [fold] : []),
  ];
}

const alphabet = new Intl.Collator(undefined, { numeric: true });

export function compare({ sortKey }: Column, a: Patient, b: Patient): number {
  const [x, y] = [sortKey(a) ?? "", sortKey(b) ?? ""];
  return typeof x === "number" && typeof y === "number" ? x - y : alphabet.compare(String(x), String(y));
}

/** The first that can be shown. Imported features may have none. */
export const slideIdOf = (patient?: Patient) => patient?.slides.find(({ id }) => id)?.id;
