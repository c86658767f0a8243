import type { Schemas } from "../api/client";

export type Dictionary = Schemas["DictionaryOut"];
export type Lists = Pick<Dictionary, "terms" | "templates">;

export const titleOf = ({ name, version }: Dictionary) => `${name}, version ${version}`;

export const dictionaryOptions = (dictionaries: Dictionary[]) =>
  dictionaries.map((one) => ({
    value: one.id,
    label: titleOf(one) + (one.curated_by_pathologist ? "" : " (not curated by a pathologist)"),
  }));

/** Less blank lines and stray spaces. */
export const filled = (lines: string[]) => lines.map((line) => line.replace(/\s+/g, " ").trim()).filter(Boolean);

export const dictionaryWith = (dictionaries: Dictionary[], lists: Lists) =>
  dictionaries.find((one) =>
    (["terms", "templates"] as const).every((list) => one[list].join("\n") === filled(lists[list]).join("\n")),
  );
