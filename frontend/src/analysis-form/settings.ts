import type { Schemas } from "../api/client";
import { filled } from "../dictionaries/dictionaries";
import { USUAL_LIMIT } from "../limits/limit";

export type Settings = Required<Schemas["AnalysisSettings"]>;

/** What each part of the form gets. */
export interface SettingsProps {
  settings: Settings;
  onChange: (changes: Partial<Settings> | ((current: Settings) => Partial<Settings>)) => void;
}

export function defaultSettings(
  encoder: string,
  dictionary: Schemas["DictionaryOut"],
  examples: Schemas["ConceptOut"][],
): Settings {
  return {
    encoder,
    patch_px: null,
    magnification: null,
    first_look: null,
    exact: false,
    features: null,
    model: null,
    same_ids_as_training: true,
    concept_encoder: null,
    terms: dictionary.terms,
    templates: dictionary.templates,
    example_concepts: examples.filter(({ images }) => images.length).map(({ id }) => id),
    patients: [],
    slides_left_out: [],
    limit: USUAL_LIMIT,
    one_slide_each: false,
    quick: false,
    gated: false,
    patches_per_step: null,
    text_only: false,
    sites_apart: null,
    repeat: null,
    explained_class: null,
    seed: 0,
  };
}

/** Less what is only half typed: blank lines, and a subset whose values are not chosen yet. */
export function tidied(settings: Settings): Settings {
  return {
    ...settings,
    terms: filled(settings.terms),
    templates: filled(settings.templates),
    patients: settings.patients.filter(({ values }) => values.length),
  };
}
