import { useQuery, useSuspenseQuery } from "@tanstack/react-query";
import type { Schemas } from "../../api/client";
import { useMorphometry } from "../links";
import { measuredQuery, outlinesQuery } from "../queries";

export interface Sample {
  slideId: string;
  key: string;
  number: number;
  title: string;
}

/** The slides that have outlines, given or predicted, each with one sample object of every structure or two. */
export function useSamples({ result_key }: Schemas["MeasurementOut"]) {
  const { cohort } = useMorphometry();
  const { data: given } = useSuspenseQuery(outlinesQuery(cohort.id));
  const { data: measured } = useQuery(measuredQuery(cohort.id, result_key));
  const titles = new Map(
    [...given.structures, ...(measured?.structures ?? [])].map(({ name, title }) => [name, title]),
  );
  const outlined = [
    ...(measured?.slides ?? []),
    ...given.files.flatMap(({ slide_id: id, slide: name, fitted: outlines }) =>
      id && name && outlines ? [{ id, name, outlines }] : [],
    ),
  ];
  return [
    ...new Map(outlined.filter(({ outlines }) => outlines.samples.length).map((one) => [one.id, one])).values(),
  ].map(({ id, name, outlines: { key, samples } }) => ({
    value: id,
    label: name,
    samples: samples.map((of, number): Sample => ({ slideId: id, key, number, title: titles.get(of) ?? of })),
  }));
}
