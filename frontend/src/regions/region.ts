/** What a region is, and what it can be for. */

import type { Schemas } from "../api/client";
import { newId } from "../ids";
import type { Polygons } from "./geometry";

/** It has the server's sizes from when it is saved until its shape changes. */
export interface Region extends Required<Omit<Schemas["RegionIn"], "polygons" | "replaces">> {
  polygons: Polygons;
  replaces: { structure: string; polygons: Polygons } | null;
  area_px2?: number;
  perimeter_px?: number;
}

export type Role = Region["role"];
export type Kind = Region["kind"];

export const ROLES: Record<Role, { title: string; meaning: string; colour: string }> = {
  note: { title: "Note", meaning: "It changes no result.", colour: "#ffffff" },
  include: { title: "Include", meaning: "Analyses use only the included parts of this slide.", colour: "#39ff7a" },
  exclude: { title: "Exclude", meaning: "Analyses leave it out, as for pen or a fold.", colour: "#ff4040" },
  outline: { title: "Outline of a structure", meaning: "Morphometry measures it.", colour: "#00e5ff" },
  complete: {
    title: "Complete region",
    meaning: "Every structure in it is outlined, so a segmenter can learn there.",
    colour: "#b9c4ff",
  },
  rejected: { title: "Rejected", meaning: "It is not measured, and a segmenter learns that.", colour: "#adb5bd" },
};

/** None is a colour of PAS or of H&E. */
const CLASS_COLOURS = "#00e5ff #ffe100 #ff8c1a #c6ff00 #00ffc3 #4d94ff #ffc59e #8fa800 #009fb3 #b36b00".split(" ");

export type Structures = Schemas["StructureOut"][];

/** The cohort's classes have the same colours on all its slides. */
export function lookOfClass(structures: Structures, name: string) {
  if (name === "complete") return ROLES.complete;
  const place = structures.findIndex((structure) => structure.name === name);
  const colour = CLASS_COLOURS[(place < 0 ? structures.length : place) % CLASS_COLOURS.length]!;
  return { title: structures[place]?.title ?? name.replaceAll("_", " "), colour };
}

export const lookOf = ({ role, structure }: Region, structures: Structures) =>
  role === "outline" ? lookOfClass(structures, structure!) : ROLES[role];

export const reshaped = (region: Region, polygons: Polygons, kind = region.kind): Region => ({
  ...region,
  polygons,
  kind,
  area_px2: undefined,
  perimeter_px: undefined,
});

export const newRegion = (polygons: Polygons, fields: Partial<Region>): Region => ({
  id: newId(),
  kind: "polygon",
  polygons,
  role: "note",
  structure: null,
  replaces: null,
  label: "",
  comment: "",
  ...fields,
});

/** The region that takes the place of an imported or predicted outline, as yet unchanged. */
export const correctionOf = (structure: string, polygons: Polygons) =>
  newRegion(polygons, { role: "outline", structure, replaces: { structure, polygons } });

/** The outline that it corrects or rejects. */
export const originalOf = (region: Region) =>
  region.role === "rejected" ? { structure: region.structure!, polygons: region.polygons } : region.replaces;
