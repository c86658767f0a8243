/** The layers of an analysis. */

import { answer, api, type Schemas } from "../../api/client";
import type { operations } from "../../api/schema";
import { namesOf } from "../../dashboard/shown";
import { readSpot, readWhole } from "../address";
import type { Model } from "../context";
import { dimensionScale, isPlain, PLAIN_LAYERS, type Layer, type Layers, type Wanted } from "./layer";

type Query = operations["get_map"]["parameters"]["query"];

/** Before a concept's name among the choices, where it must not be taken for a kind of layer. */
export const CONCEPT = "concept:";

export const whatMoves = ({ explained_class }: Schemas["ResultsOut"]) =>
  explained_class === null ? "the risk" : `the probability of ${explained_class}`;

export function modelLayers(model: Model): Layers {
  const { results } = model;
  const concepts = namesOf(results.concepts);
  const items = (names: string[]) => names.map((name) => ({ value: CONCEPT + name, label: name }));
  const order = results.explained_class ? `by their link with ${results.explained_class}` : "favourable to adverse";
  return {
    choices: [
      { value: "attention", label: "Attention" },
      { value: "contribution", label: contribution(model).title, disabled: !results.has_contributions },
      { value: "leading", label: "Leading concept", disabled: concepts.length + results.artefacts.length < 2 },
      { value: "dimension", label: "Embedding dimension" },
      ...PLAIN_LAYERS.choices,
      { group: `Concepts, ${order}`, items: items(concepts) },
      { group: "Artefacts", items: items(namesOf(results.artefacts).filter((name) => !concepts.includes(name))) },
    ],
    of: (wanted) => (isPlain(wanted) ? PLAIN_LAYERS.of(wanted) : layerOf(model, wanted)),
  };
}

function layerOf(model: Model, wanted: Wanted): Layer {
  const { concepts, artefacts, has_contributions } = model.results;
  const concept = [...concepts, ...artefacts].find((one) => one.association.concept === wanted.concept);
  const like = readSpot(wanted.like);
  if (wanted.layer === "similar" && like) return similar(model, like);
  if (wanted.layer === "contribution" && has_contributions) return contribution(model);
  if (wanted.layer === "leading") return leading(model);
  if (wanted.layer === "dimension") return dimension(model, readWhole(wanted.dimension, 0, Infinity) ?? 0);
  if (concept && wanted.layer !== "attention") return ofConcept(model, concept, wanted.layer === "attended");
  return attention(model);
}

/** Refining a concept keeps its name and gives it another id, so such ids are part of the key. */
function from({ analysis }: Model, query: Query, ...tried: unknown[]) {
  return {
    key: [analysis.id, analysis.result_key, query, ...tried],
    fetch: (slide_id: string) =>
      answer(
        api.GET("/api/v1/analyses/{analysis_id}/slides/{slide_id}/map", {
          params: { path: { analysis_id: analysis.id, slide_id }, query },
        }),
      ),
  };
}

function attention(model: Model): Layer {
  const { cross_validated: heldOut, explained_class: explained } = model.results;
  const either = explained === null ? "raise the risk or lower it" : "speak for a class or against it";
  return {
    kind: "attention",
    title: "Attention",
    sentences: [
      `How much weight each patch has for the model${heldOut ? " that never saw this patient" : ""}. Weight is not direction: a yellow patch may ${either}.`,
    ],
    map: { ...from(model, { layer: "attention" }), ramp: "amount", ends: ["Least", "Most"], unit: "× an even share" },
  };
}

function contribution(model: Model): Layer {
  const explained = model.results.explained_class;
  return {
    kind: "contribution",
    title: `Contribution to ${explained ?? "risk"}`,
    sentences: [
      `How far each patch moves ${whatMoves(model.results)} from that of the average training tissue. White moves it nowhere.`,
    ],
    map: {
      ...from(model, { layer: "contribution" }),
      ramp: explained === null ? "risk" : "class",
      ends: ["Lowers it", "Raises it"],
      unit: ", if all the tissue did the same",
      // Percentiles would paint the many patches that hardly count as strongly as the few that do.
      scope: "cohort",
    },
  };
}

function ofConcept(model: Model, concept: Schemas["ConceptResult"], attended: boolean): Layer {
  const name = concept.association.concept;
  const kind = attended ? "attended" : "concept";
  const against = model.results.explained_class === null ? "predicted survival" : whatMoves(model.results);
  return {
    kind,
    title: attended ? `${name} × attention` : name,
    sentences: [
      attended
        ? `Yellow patches both look more like “${name}” than the cohort's tissue does, and weigh with the model.`
        : `How much each patch looks like “${name}”. By percentile, some are yellow even on a slide that has none of it.`,
      `Across the cohort, with ${against}: ${concept.description}. ${concept.facts.join(" ")}`,
    ],
    map: {
      ...from(model, { layer: kind, concept: name }, concept.tried_id),
      ramp: "amount",
      ends: attended ? ["Least", "Most"] : ["Least alike", "Most alike"],
      unit: attended ? "" : ", as a cosine",
    },
  };
}

function leading(model: Model): Layer {
  return {
    kind: "leading",
    title: "Leading concept",
    sentences: [
      "The concept that stands out most in each patch, against the cohort's tissue. Every patch has one, even where none fits: the threshold hides the weakest.",
    ],
    map: {
      ...from(model, { layer: "leading" }, ...model.results.concepts.map((one) => one.tried_id)),
      ramp: "amount",
      ends: ["Weakest", "Strongest"],
      unit: " standard deviations",
    },
  };
}

function dimension(model: Model, dimension: number): Layer {
  return {
    kind: "dimension",
    title: `Dimension ${dimension}`,
    sentences: ["One of the numbers that the encoder gives each patch. A fusion study says what it measures."],
    map: { ...from(model, { layer: "dimension", dimension }), ...dimensionScale },
  };
}

function similar({ analysis }: Model, query: Schemas["Spot"]): Layer {
  return {
    kind: "similar",
    title: "Similar to the patch",
    sentences: ["How much each patch looks, to the encoder, like the one that you chose."],
    map: {
      key: [analysis.id, analysis.result_key, query],
      fetch: (on_slide_id) =>
        answer(
          api.GET("/api/v1/analyses/{analysis_id}/slides/{on_slide_id}/similarity", {
            params: { path: { analysis_id: analysis.id, on_slide_id }, query },
          }),
        ),
      ramp: "amount",
      ends: ["Least alike", "Most alike"],
      unit: ", as a cosine",
    },
  };
}
