import { Select } from "@mantine/core";
import type { Schemas } from "../api/client";
import { limitBy, type ConceptLimit, type Offered } from "./limit";

const idOf = ({ source = "text", name }: Offered) => `${source}:${name}`;
const SUFFIXES = { text: "", examples: " (example images)", marks: " (marked patches)" };

interface Props {
  offered: Offered[];
  concept?: Schemas["ConceptLimit"] | null;
  onChange: (concept: ConceptLimit | null) => void;
  size?: "xs";
}

/** Another concept has another range of scores, so the threshold starts afresh. */
export function ConceptChoice({ offered, concept, onChange, size }: Props) {
  const choices = new Map([...offered, ...(concept ? [concept] : [])].map((each) => [idOf(each), each]));
  return (
    <Select
      size={size}
      label="Only patches past a threshold for"
      placeholder={choices.size ? "No concept" : "There are no concepts to choose from"}
      disabled={!choices.size}
      searchable
      clearable
      clearButtonProps={{ "aria-label": "Do not limit by a concept" }}
      data={[...choices].map(([value, { name, source = "text" }]) => ({ value, label: name + SUFFIXES[source] }))}
      value={concept ? idOf(concept) : null}
      onChange={(id) => onChange(id ? limitBy(choices.get(id)!) : null)}
    />
  );
}
