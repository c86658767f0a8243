import { Checkbox, Group, Loader, Select, Stack } from "@mantine/core";
import { useMemo } from "react";
import { Callout } from "../components/Callout";
import { Hint } from "../components/Section";
import { For } from "../sharing/For";
import { useMay } from "../sharing/roles";
import { PercentSlider, ScopeChoice } from "../viewer/layers/LookControls";
import { number } from "../wording";
import type { Outlines } from "./figures";
import { ImportLink } from "./ImportLink";
import { Measuring } from "./Measuring";
import { lookOfClass, type Region } from "./region";
import { BY_CLASS, HIDDEN, replacedAmong, useOutlines, useShowOutlines } from "./useOutlines";
import { useRegions } from "./useRegions";

export function OutlinesPanel() {
  const { overlay, problem } = useOutlines();
  const outlined = overlay?.key || overlay?.objects || overlay?.checking;
  const mayEdit = useMay("editor");
  useShowOutlines();
  return (
    <>
      <Callout kind="problem">{problem}</Callout>
      {outlined ? (
        <Controls />
      ) : (
        overlay &&
        !problem && (
          <Hint>
            This slide has no imported or predicted outlines.
            {mayEdit && " Draw some, with “Outline of a structure” as their use, or import them."}
          </Hint>
        )
      )}
      <ImportLink what="outlines" />
      <Measuring />
    </>
  );
}

function Controls() {
  const { overlay, shown, measure, opacity, threshold, scope, isLoading, change } = useOutlines();
  const measures = overlay?.measures ?? [];
  const choices = [
    { value: HIDDEN, label: "Hidden" },
    { value: BY_CLASS, label: "By class" },
    ...[...new Set(measures.map(({ family }) => family))].toReversed().map((group) => ({
      group,
      items: measures
        .filter(({ family }) => family === group)
        .map(({ name, title }) => ({ value: name, label: title })),
    })),
  ];
  return (
    <>
      <Select
        label="Colour"
        searchable={measures.length > 0}
        maxDropdownHeight={320}
        data={choices}
        value={measure?.name ?? (shown ? BY_CLASS : HIDDEN)}
        onChange={(outlines) => change({ outlines })}
        onFocus={({ target }) => measures.length && target.select()}
        rightSection={isLoading ? <Loader size={14} /> : undefined}
      />
      {shown && (
        <PercentSlider
          label="Opacity"
          value={opacity}
          onChange={(value) => change({ "outline-opacity": String(value) })}
        />
      )}
      {measure && (
        <PercentSlider
          label="Threshold"
          max={99}
          value={threshold}
          onChange={(value) => change({ "outline-threshold": value ? String(value) : null })}
        />
      )}
      {measure?.usual && <ScopeChoice value={scope} onChange={(scale) => change({ "outline-scale": scale })} />}
      {shown && <Classes />}
      {shown && (
        <Hint>
          <For role="editor" otherwise="To see the size of one, take “Select” (V) and click it.">
            To correct or reject one, take “Select and edit” (V) and click it.
          </For>
          {!measures.length && " Once the slide is measured, they can be coloured by any feature."}
        </Hint>
      )}
    </>
  );
}

function Classes() {
  const { outlines, superseded, structures, without, showClass } = useOutlines();
  const { regions } = useRegions();
  const counts = useMemo(() => countsOf(regions, outlines, superseded), [regions, outlines, superseded]);
  return (
    <Stack role="group" aria-label="Classes to show" gap={6}>
      {counts.map(([name, count]) => {
        const { title, colour } = lookOfClass(structures, name);
        return (
          <Group key={name} justify="space-between" wrap="nowrap">
            <Checkbox
              label={title}
              color={colour}
              iconColor="black"
              checked={!without.includes(name)}
              onChange={({ target }) => showClass(name, target.checked)}
            />
            <Hint>{number(count)}</Hint>
          </Group>
        );
      })}
    </Stack>
  );
}

function countsOf(regions: Region[], outlines?: Outlines, superseded: number[] = []) {
  const found = new Map<string, number>();
  const add = (name: string) => found.set(name, (found.get(name) ?? 0) + 1);
  const replaced = outlines && replacedAmong(outlines, superseded, regions);
  outlines?.classOf.forEach((own, figure) => replaced!.has(figure) || add(outlines.classes[own]!));
  regions.forEach(({ role, structure }) => role === "outline" && add(structure!));
  return [...found].sort(([a], [b]) => a.localeCompare(b));
}
