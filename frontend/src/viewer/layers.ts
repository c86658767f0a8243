/** What can be laid over a slide, and what its colours mean. */

import type { Schemas } from "../api/client";
import { SCALES, type Scale } from "./heatmap";

export interface Layer {
  kind: "attention" | "contribution";
  /** Shown in place of the kind. */
  concept?: Schemas["ConceptResult"];
  scale: Scale;
  ends: [string, string];
  legend: string[];
}

export function layerOf(results: Schemas["ResultsOut"], wanted: { layer?: string; concept?: string }): Layer {
  const { explained_class: explained, cross_validated: heldOut } = results;
  const concept = [...results.concepts, ...results.artefacts].find((one) => one.association.concept === wanted.concept);
  if (concept) {
    const legend = [
      `How much each patch looks like “${wanted.concept}”, by percentile within this slide. Some patches are yellow even on a slide that has none of it.`,
      `Across the cohort, with ${explained === null ? "predicted survival" : `the probability of ${explained}`}: ${concept.description}.`,
      concept.facts.join(" "),
    ];
    return { kind: "attention", concept, scale: SCALES.amount, ends: ["Least alike", "Most alike"], legend };
  }
  if (wanted.layer === "contribution" && results.has_contributions) {
    const what = explained === null ? "the risk" : `the probability of ${explained}`;
    const legend = [
      `How far each patch moves ${what} from that of the average training tissue. White moves it nowhere, and full colour is the strongest on this slide.`,
    ];
    const scale = explained === null ? SCALES.risk : SCALES.class;
    return { kind: "contribution", scale, ends: ["Lowers it", "Raises it"], legend };
  }
  const legend = [
    `How much weight each patch has for the model${heldOut ? " that never saw this patient" : ""}, by percentile within this slide. Weight is not direction: a yellow patch may ${explained === null ? "raise the risk or lower it" : "speak for a class or against it"}.`,
  ];
  return { kind: "attention", scale: SCALES.amount, ends: ["Least attention", "Most attention"], legend };
}
