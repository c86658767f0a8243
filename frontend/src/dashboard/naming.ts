import type { Schemas } from "../api/client";

/** The API knows a concept by its position. The address has its name, which still holds after an update. */
export const conceptNames = (results: Schemas["ResultsOut"]) =>
  results.concepts.map(({ association }) => association.concept);

export const FROM_EXAMPLES =
  "This concept comes from example images, so its score is relative to this cohort's average tissue.";
