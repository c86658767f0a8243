/** The ways to filter and to order slides. Each name is a parameter of the address, or a value of `sort`. */

import { matches } from "../components/SearchInput";
import { magnification } from "../wording";
import { FLAGS, type Flag, type Flags } from "./flags";
import { STATUSES, type Slide, type Status } from "./statuses";

const OBJECTIVES = [2.5, 5, 10, 20, 40, 60, 80, 100];

/** Scans at 0.23 and at 0.27 µm/px are both called 40×. */
const nominal = (times: number) =>
  OBJECTIVES.reduce((best, one) => (Math.abs(Math.log(one / times)) < Math.abs(Math.log(best / times)) ? one : best));

const SCALES: Record<string, string> = { none: "No scale", confirmed: "Entered or confirmed" };

interface Facet {
  title: string;
  valuesOf: (slide: Slide, flags: Flags) => string[];
  label: (value: string) => string | undefined;
}

export const FACETS = {
  status: {
    title: "State",
    valuesOf: ({ status }) => [status],
    label: (value) => STATUSES[value as Status]?.label,
  },
  scale: {
    title: "Scale",
    valuesOf: (slide) => [
      slide.magnification ? String(nominal(slide.magnification)) : "none",
      ...(slide.scale_typed ? ["confirmed"] : []),
    ],
    label: (value) => (Number(value) ? magnification(Number(value)) : SCALES[value]),
  },
  flag: {
    title: "Flag",
    valuesOf: ({ id }, flags) => flags.get(id)?.map(({ kind }) => kind) ?? [],
    label: (value) => FLAGS[value as Flag["kind"]]?.label,
  },
  scanner: {
    title: "Scanner",
    valuesOf: ({ scanner }) => [scanner ?? "none"],
    label: (value) => (value === "none" ? "Not known" : value),
  },
} satisfies Record<string, Facet>;

export type FacetName = keyof typeof FACETS;
export const FACET_NAMES = Object.keys(FACETS) as FacetName[];

export type Filter = Partial<Record<FacetName | "search", string>>;

export function filtered(slides: Slide[], flags: Flags, filter: Filter): Slide[] {
  const chosen = FACET_NAMES.filter((name) => filter[name]);
  return slides.filter(
    (slide) =>
      matches(slide.name, filter.search ?? "") &&
      chosen.every((name) => FACETS[name].valuesOf(slide, flags).some((value) => value === filter[name])),
  );
}

const STATES = Object.keys(STATUSES);

export const ORDERS: Record<string, { title: string; key: (slide: Slide) => number | null }> = {
  name: { title: "Name", key: () => 0 },
  status: { title: "State", key: ({ status }) => STATES.indexOf(status) },
  scale: { title: "Scale", key: ({ mpp }) => mpp },
  tissue: { title: "Tissue", key: ({ tissue_mm2 }) => tissue_mm2 },
  ink: { title: "Pen", key: ({ ink_mm2 }) => ink_mm2 },
  size: { title: "File size", key: ({ size_bytes }) => size_bytes },
  added: { title: "Added", key: ({ created_at }) => Date.parse(created_at) },
};

/** `S2` comes before `S10`. */
export const alphabetically = new Intl.Collator("en", { numeric: true }).compare;

/** `tissue` rises and `-tissue` falls. */
export function orderIn(sort = "") {
  const name = sort.replace(/^-/, "");
  return Object.hasOwn(ORDERS, name) ? { name, falling: sort !== name } : { name: "name", falling: false };
}

/** Slides without the value come last either way. */
export function sorted(slides: Slide[], sort?: string): Slide[] {
  const { name, falling } = orderIn(sort);
  const sign = falling ? -1 : 1;
  return slides
    .map((slide) => ({ slide, key: ORDERS[name]?.key(slide) ?? sign * Infinity }))
    .sort((a, b) => sign * (a.key - b.key || alphabetically(a.slide.name, b.slide.name)))
    .map(({ slide }) => slide);
}
