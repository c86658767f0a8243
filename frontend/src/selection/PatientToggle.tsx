import { Button } from "@mantine/core";
import type { Selection } from "./useSelection";

/** A patient's name, which selects them. */
export function PatientToggle({ name, selection }: { name: string; selection: Selection }) {
  const position = selection.names.indexOf(name);
  const selected = selection.selected.has(position);
  return (
    <Button
      aria-label={`Select ${name}`}
      title={selected ? `Take ${name} out of the selection` : `Select ${name}`}
      aria-pressed={selected}
      size="compact-xs"
      fw={400}
      px={2}
      variant={selected ? "light" : "subtle"}
      color={selected ? "sage" : "gray"}
      onClick={() => selection.toggle([position])}
    >
      {name}
    </Button>
  );
}
