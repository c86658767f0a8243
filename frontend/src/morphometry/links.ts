/** The addresses of morphometry's screens, and of the pictures and files that the browser fetches by itself. */

import { withQuery, writePatch, type Query, type Square } from "../app/links";
import { useCohort } from "../cohort/useCohort";

export type View = "outlines" | "measurement" | "fusions" | "models" | "segmenters" | "tables" | "glossary";

/** The cohort in the address, and the links to its screens of morphometry. */
export function useMorphometry() {
  const { cohort, links: cohortLinks } = useCohort();
  const root = `${cohortLinks.root}/morphometry`;
  const links = {
    root,
    view: (view: View) => withQuery(root, { view }),
    outlines: (slideId: string) => withQuery(cohortLinks.viewer(slideId), { outlines: "class", tab: "outlines" }),
    newFusion: `${root}/fusions/new`,
    fusion: (fusionId: string, query: Query = {}) => withQuery(`${root}/fusions/${fusionId}`, query),
    editFusion: (fusionId: string) => `${root}/fusions/${fusionId}/edit`,
    map: (fusionId: string, slideId: string, query: Query, tile?: Square) =>
      withQuery(`${root}/fusions/${fusionId}/slides/${slideId}`, {
        ...query,
        patch: tile && writePatch(tile),
      }),
  };
  return { cohort, links, cohortLinks };
}

export const files = {
  sample: (slideId: string, key: string, sample: number, how: Query) =>
    withQuery(`/api/v1/slides/${slideId}/outlines/${key}/samples/${sample}/picture`, how),
  segmenter: (id: string) => `/api/v1/segmenters/${id}/file`,
  measured: (cohortId: string, name: string) => `/api/v1/cohorts/${cohortId}/measurement/downloads/${name}`,
  table: (id: string) => `/api/v1/handcrafted-tables/${id}/slides.csv`,
  fusion: (id: string, name: string, cutoffs: Query) => withQuery(`/api/v1/fusions/${id}/downloads/${name}`, cutoffs),
};
