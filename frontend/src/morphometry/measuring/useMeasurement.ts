import { useMutation, useSuspenseQueries } from "@tanstack/react-query";
import { answer, api, type Schemas } from "../../api/client";
import { inCohort } from "../../api/queries";
import { useMay } from "../../sharing/roles";
import { useMorphometry } from "../links";
import { definitionsQuery, measurementQuery } from "../queries";

type Settings = Schemas["MeasurementSettings"];

export const STATISTICS = [
  { value: "mean", label: "Mean" },
  { value: "median", label: "Median" },
  { value: "sd", label: "Standard deviation" },
  { value: "sum", label: "Sum" },
  { value: "min", label: "Minimum" },
  { value: "max", label: "Maximum" },
];

/** The cohort's measurement. A change to its settings is saved at once. */
export function useMeasurement() {
  const { cohort } = useMorphometry();
  const where = inCohort(cohort.id);
  const mayEdit = useMay("editor");
  const [{ data: measurement }, { data: definitions }] = useSuspenseQueries({
    queries: [measurementQuery(cohort.id), definitionsQuery],
  });
  const saving = useMutation({
    mutationFn: (body: Settings) => answer(api.PUT("/api/v1/cohorts/{cohort_id}/measurement", { ...where, body })),
    scope: { id: "measurement" },
  });
  const settings = saving.isPending ? saving.variables : measurement.settings;
  const definition = definitions.find(({ name }) => name === settings.definition)!;
  return {
    measurement,
    settings,
    definitions,
    definition,
    thresholds: { ...definition.thresholds, ...settings.thresholds },
    locked: !mayEdit || measurement.state === "running",
    isSaving: saving.isPending,
    change: (changes: Settings, onSuccess?: () => void) => saving.mutate({ ...settings, ...changes }, { onSuccess }),
    start: () => answer(api.POST("/api/v1/cohorts/{cohort_id}/measurement/start", where)),
    cancel: () => answer(api.POST("/api/v1/cohorts/{cohort_id}/measurement/cancel", where)),
  };
}

export type Measuring = ReturnType<typeof useMeasurement>;
