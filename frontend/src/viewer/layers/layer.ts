/** What can be laid over a slide, and what its colours mean. */

import type { ComboboxItem, ComboboxItemGroup } from "@mantine/core";
import type { Schemas } from "../../api/client";
import type { RAMPS } from "./palettes";

export type PatchMap = Schemas["PatchMap"];

/** Whether colours are percentiles within the slide, or lie on one scale for the cohort. */
export type Scope = "slide" | "cohort";

export const WANTED = ["layer", "concept", "dimension", "like"] as const;

/** The parameters of the address that name a layer. */
export type Wanted = Partial<Record<(typeof WANTED)[number], string>>;

export interface Layer {
  kind: string;
  title: string;
  /** How to read it. */
  sentences: string[];
  map?: {
    /** Of all that its values depend on, but the slide. */
    key: unknown[];
    fetch: (slideId: string) => Promise<PatchMap>;
    ramp: keyof typeof RAMPS;
    ends: [string, string];
    /** Of the cohort's scale. */
    unit: string;
    scope?: Scope;
  };
}

/** Those of an analysis, of a fusion study, or of a slide alone. */
export interface Layers {
  choices: (ComboboxItem | ComboboxItemGroup<ComboboxItem>)[];
  of: (wanted: Wanted) => Layer;
}

export const NO_LAYER: Layer = { kind: "none", title: "None", sentences: [] };

export const TISSUE: Layer = {
  kind: "tissue",
  title: "Tissue mask",
  sentences: ["What was taken for tissue. Patches come from there alone."],
};

export const choiceOf = ({ kind, title }: Layer) => ({ value: kind, label: title });

export const PLAIN_LAYERS: Layers = {
  choices: [NO_LAYER, TISSUE].map(choiceOf),
  of: ({ layer }) => (layer === TISSUE.kind ? TISSUE : NO_LAYER),
};

export const isPlain = ({ layer }: Wanted) => layer === NO_LAYER.kind || layer === TISSUE.kind;

export const dimensionScale = { ramp: "amount", ends: ["Lowest", "Highest"], unit: "" } satisfies Partial<Layer["map"]>;
