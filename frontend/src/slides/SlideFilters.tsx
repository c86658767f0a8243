import { ActionIcon, Group, NativeSelect, SegmentedControl } from "@mantine/core";
import { IconSortAscending, IconSortDescending } from "@tabler/icons-react";
import { useMemo } from "react";
import { useQueryParams } from "../app/address";
import { SearchInput } from "../components/SearchInput";
import { number } from "../wording";
import { alphabetically, FACET_NAMES, FACETS, orderIn, ORDERS, type FacetName } from "./listing";
import type { LIST_PARAMS, SlideList } from "./useSlideList";

const LAYOUTS = [
  { value: "cards", label: "Cards" },
  { value: "table", label: "Table" },
  { value: "masks", label: "Tissue masks" },
];

export function useListParams() {
  const [params, change] = useQueryParams<(typeof LIST_PARAMS)[number] | "page">();
  const layout = LAYOUTS.find(({ value }) => value === params.layout)?.value ?? "cards";
  /** Another filter or order starts at the first page. */
  const refine: typeof change = (changes) => change({ ...changes, page: null });
  return { params, layout, change, refine };
}

export function SlideFilters({ list }: { list: SlideList }) {
  const { params, refine } = useListParams();
  const { name, falling } = orderIn(params.sort);
  const Arrow = falling ? IconSortDescending : IconSortAscending;
  return (
    <Group justify="space-between" gap="xs">
      <Group gap="xs">
        <SearchInput label="Search slides" initial={params.search ?? ""} onSearch={(search) => refine({ search })} />
        {FACET_NAMES.map((facet) => (
          <FacetSelect key={facet} facet={facet} list={list} />
        ))}
      </Group>
      <Group gap={4}>
        <NativeSelect
          aria-label="Order"
          data={Object.entries(ORDERS).map(([value, { title }]) => ({ value, label: `By ${title.toLowerCase()}` }))}
          value={name}
          onChange={(event) => refine({ sort: event.currentTarget.value })}
        />
        <ActionIcon
          variant="default"
          size={36}
          aria-label="Reverse the order"
          aria-pressed={falling}
          onClick={() => refine({ sort: falling ? name : `-${name}` })}
        >
          <Arrow size={18} />
        </ActionIcon>
      </Group>
    </Group>
  );
}

export function LayoutSwitch() {
  const { layout, change } = useListParams();
  return (
    <SegmentedControl aria-label="Layout" data={LAYOUTS} value={layout} onChange={(layout) => change({ layout })} />
  );
}

/** It offers the values that the cohort has, each with its number of slides. */
function FacetSelect({ facet, list: { all, flags } }: { facet: FacetName; list: SlideList }) {
  const { params, refine } = useListParams();
  const { title, valuesOf, label } = FACETS[facet];
  const chosen = params[facet] ?? "";
  const options = useMemo(() => {
    const counts = new Map<string, number>(chosen ? [[chosen, 0]] : []);
    for (const value of all.flatMap((slide) => valuesOf(slide, flags))) counts.set(value, (counts.get(value) ?? 0) + 1);
    return [...counts]
      .map(([value, slides]) => ({ value, label: `${label(value) ?? value} (${number(slides)})` }))
      .sort((a, b) => alphabetically(a.label, b.label));
  }, [all, flags, chosen, valuesOf, label]);
  return (
    <NativeSelect
      aria-label={title}
      w={160}
      styles={{ input: { textOverflow: "ellipsis", background: chosen ? "var(--chosen)" : undefined } }}
      data={[{ value: "", label: `Any ${title.toLowerCase()}` }, ...options]}
      value={chosen}
      onChange={(event) => refine({ [facet]: event.currentTarget.value })}
    />
  );
}
