import { MultiSelect, Select } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useCohort } from "../cohort/useCohort";
import { outlinesQuery } from "../morphometry/queries";
import type { Limit } from "./limit";

const DRAWN = [
  { value: "honoured", label: "Use them where there are any" },
  { value: "required", label: "Only slides with an area to include" },
  { value: "ignored", label: "Ignore them" },
] as const;

interface Props {
  limit: Limit;
  onChange: (changes: Partial<Limit>) => void;
  size?: "xs";
}

export function AreaFields({ limit, onChange, size }: Props) {
  const { cohort } = useCohort();
  const { data: outlines } = useQuery(outlinesQuery(cohort.id));
  const layers = outlines?.layers.filter((layer) => layer.outlines).map(({ name }) => name) ?? [];
  const names = [...new Set([...layers, ...limit.include, ...limit.exclude])];
  const field = (side: "include" | "exclude", other: string[]) => ({
    size,
    searchable: true,
    placeholder: limit[side].length ? undefined : "Choose layers",
    data: names.filter((name) => !other.includes(name)),
    value: limit[side],
    onChange: (chosen: string[]) => onChange({ [side]: chosen }),
  });
  return (
    <>
      <Select
        size={size}
        label="Areas drawn to include or exclude"
        allowDeselect={false}
        data={DRAWN}
        value={limit.drawn}
        onChange={(drawn) => drawn && onChange({ drawn: drawn as Limit["drawn"] })}
      />
      {names.length > 0 && (
        <>
          <MultiSelect label="Only inside the imported outlines of" {...field("include", limit.exclude)} />
          <MultiSelect label="Not inside the imported outlines of" {...field("exclude", limit.include)} />
        </>
      )}
    </>
  );
}
