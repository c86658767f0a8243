import { Select } from "@mantine/core";
import { useState } from "react";
import { NameDialog } from "../components/dialogs";
import { ROLES, type Region, type Role } from "./region";
import { useOutlines } from "./useOutlines";

type Fields = Pick<Region, "role" | "structure">;

const OFFERED = (["note", "include", "exclude", "outline", "complete"] as const).map((value) => ({
  value,
  label: ROLES[value].title,
}));
/** No class can have this name. */
const NEW_CLASS = "+";

interface Props {
  /** Without one, only the class can be chosen. */
  label?: string;
  value: Fields;
  onChange: (fields: Fields) => void;
}

export function RoleFields({ label, value: { role, structure }, onChange }: Props) {
  const { structures, outlines } = useOutlines();
  const [naming, setNaming] = useState(false);
  const classes = structures.map(({ name, title }) => ({ value: name, label: title }));
  if (structure && !classes.some(({ value }) => value === structure))
    classes.push({ value: structure, label: structure });
  const likely =
    structure ?? outlines?.classes.find((name) => name !== "complete") ?? structures.at(-1)?.name ?? "structure";
  return (
    <>
      {label && (
        <Select
          label={label}
          description={ROLES[role].meaning}
          inputWrapperOrder={["label", "input", "description"]}
          size="xs"
          data={OFFERED}
          value={role}
          onChange={(chosen) => onChange({ role: chosen as Role, structure: chosen === "outline" ? likely : null })}
        />
      )}
      {role === "outline" && (
        <Select
          label="Class"
          size="xs"
          data={[...classes, { value: NEW_CLASS, label: "A new class…" }]}
          value={structure}
          onChange={(chosen) => (chosen === NEW_CLASS ? setNaming(true) : onChange({ role, structure: chosen }))}
        />
      )}
      {naming && (
        <NameDialog
          title="A new class"
          verb="Use it"
          placeholder="Tumour nests"
          action={(name) => Promise.resolve(onChange({ role, structure: name.trim() }))}
          onClose={() => setNaming(false)}
        />
      )}
    </>
  );
}
