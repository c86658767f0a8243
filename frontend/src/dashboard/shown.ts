import type { Schemas } from "../api/client";

/** What each part of the dashboard gets. */
export interface Shown {
  analysis: Schemas["AnalysisOut"];
  results: Schemas["ResultsOut"];
}

export const namesOf = (concepts: Schemas["ConceptResult"][]) => concepts.map(({ association }) => association.concept);
