import { Textarea } from "@mantine/core";
import { count } from "../wording";
import { filled, type Lists } from "./dictionaries";

const LISTS = {
  terms: { label: "Terms", noun: "term", hint: "One on each line." },
  templates: {
    label: "Templates",
    noun: "template",
    hint: "Each term is put into each, in the place of CLASSNAME. H&E gives way to the cohort's stain.",
  },
};

interface Props {
  list: keyof Lists;
  lists: Lists;
  onChange: (changes: Partial<Lists>) => void;
}

/** One of a dictionary's two lists, edited as lines of text. */
export function Lines({ list, lists, onChange }: Props) {
  const { label, noun, hint } = LISTS[list];
  return (
    <Textarea
      label={label}
      description={`${count(filled(lists[list]).length, noun)}. ${hint}`}
      rows={8}
      resize="vertical"
      spellCheck={false}
      value={lists[list].join("\n")}
      onChange={(event) => onChange({ [list]: event.currentTarget.value.split("\n") })}
    />
  );
}
