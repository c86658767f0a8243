/** The addresses of morphometry's screens, and of the pictures and files that the browser fetches by itself. */

import { writePatch, type Square } from "../app/links";
import { useCohort } from "../cohort/useCohort";

export type View = "outlines" | "measurement" | "fusions" | "models" | "segmenters" | "tables" | "glossary";

type Query = Record<string, string | number | undefined>;

function at(path: string, query: Query): string {
  const given = Object.entries(query).flatMap(([name, value]) => (value === undefined ? [] : [[name, String(value)]]));
  return given.length ? `${path}?${new URLSearchParams(given)}` : path;
}

/** The cohort in the address, and the links to its screens of morphometry. */
export function useMorphometry() {
  const { cohort, links: cohortLinks } = useCohort();
  const root = `${cohortLinks.root}/morphometry`;
  const links = {
    root,
    view: (view: View) => at(root, { view }),
    outlines: (slideId: string) => at(cohortLinks.viewer(slideId), { outlines: "class", tab: "outlines" }),
    newFusion: `${root}/fusions/new`,
    fusion: (fusionId: string, query: Query = {}) => at(`${root}/fusions/${fusionId}`, query),
    editFusion: (fusionId: string) => `${root}/fusions/${fusionId}/edit`,
    map: (fusionId: string, slideId: string, query: Query, tile?: Square) =>
      at(`${root}/fusions/${fusionId}/slides/${slideId}`, {
        ...query,
        patch: tile && writePatch(tile),
      }),
  };
  return { cohort, links, cohortLinks };
}

export const files = {
  sample: (slideId: string, key: string, sample: number, how: Query) =>
    at(`/api/v1/slides/${slideId}/outlines/${key}/samples/${sample}/picture`, how),
  segmenter: (id: string) => `/api/v1/segmenters/${id}/file`,
  measured: (cohortId: string, name: string) => `/api/v1/cohorts/${cohortId}/measurement/downloads/${name}`,
  table: (id: string) => `/api/v1/handcrafted-tables/${id}/slides.csv`,
  fusion: (id: string, name: string, cutoffs: Query) => at(`/api/v1/fusions/${id}/downloads/${name}`, cutoffs),
};
