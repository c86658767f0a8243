/** Addresses that the browser or a library fetches by itself, outside the typed client. */

import { withQuery, type Query, type Square } from "../app/links";

const V1 = "/api/v1";

export const urls = {
  docs: "/api/docs",
  uploads: (cohortId: string) => `${V1}/cohorts/${cohortId}/uploads`,
  tile: (slideId: string, level: number, column: number, row: number) =>
    `${V1}/slides/${slideId}/tiles/${level}/${column}/${row}`,
  square: (slideId: string, { x_px, y_px, side_px }: Square) =>
    `${V1}/slides/${slideId}/square?x_px=${x_px}&y_px=${y_px}&side_px=${side_px}`,
  exampleImage: (conceptId: string, image: string) => `${V1}/concepts/${conceptId}/images/${image}`,
  auditLog: (cohortId: string | undefined, filter: Query) =>
    withQuery(`${V1}${cohortId ? `/cohorts/${cohortId}` : ""}/audit-log.csv`, filter),
  dictionary: (id: string) => `${V1}/dictionaries/${id}/file`,
  download: (of: "analyses" | "studies", id: string, name: string) => `${V1}/${of}/${id}/downloads/${name}`,
};
