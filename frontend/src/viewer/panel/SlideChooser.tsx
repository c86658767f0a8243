import { Group, Select, Text } from "@mantine/core";
import { IconChevronLeft, IconChevronRight } from "@tabler/icons-react";
import { useLocation, useNavigate } from "react-router";
import type { Schemas } from "../../api/client";
import { number } from "../../wording";
import { ofPane, usePaneParams } from "../address";
import { useViewer } from "../context";
import { useCommands } from "../tools/commands";
import { ToolButton } from "../tools/ToolButton";

/** Puts another slide into the active pane, under the same layers. */
export function useShowSlide() {
  const { active } = useViewer();
  const [, change] = usePaneParams<"slide" | "at" | "patch">(active);
  const [{ pathname }, navigate] = [useLocation(), useNavigate()];
  return (slide: string) => {
    if (active) return change({ slide, at: null, patch: null });
    const search = new URLSearchParams(location.search);
    // The panes that name no slide show the first one's.
    for (const pane of [0, 1, 2, 3].filter((pane) => !search.has(ofPane("slide", pane)))) {
      for (const name of ["at", "patch"]) search.delete(ofPane(name, pane));
    }
    void navigate({ pathname: pathname.replace(/[^/]+$/, slide), search: search.toString() }, { replace: true });
  };
}

/** `slides` have the order and the filter of the screen that the user came from. */
export function SlideChooser({ slideId, slides }: { slideId: string; slides: Schemas["SlideRef"][] }) {
  const list = slides.flatMap(({ id, name }) => (id ? [{ value: id, label: name }] : []));
  const show = useShowSlide();
  const place = list.findIndex(({ value }) => value === slideId);
  const [previous, next] = [list[place - 1], list[place + 1]];
  const go = (to?: { value: string }) => () => to && show(to.value);
  useCommands("Slides", [
    { keys: ["n"], label: "Next slide", run: go(next) },
    { keys: ["p"], label: "Previous slide", run: go(previous) },
  ]);
  if (!previous && !next) return null;
  return (
    <Group gap={2} wrap="nowrap">
      <ToolButton
        label="Previous slide"
        shortcut="p"
        Icon={IconChevronLeft}
        disabled={!previous}
        onClick={go(previous)}
      />
      <Select
        aria-label="Go to a slide"
        placeholder={place < 0 ? "Go to a slide" : `${number(place + 1)} of ${number(list.length)}`}
        size="xs"
        flex={1}
        searchable
        limit={50}
        data={list}
        value={null}
        onChange={(id) => id && show(id)}
        nothingFoundMessage={<Text size="xs">No such slide in this list</Text>}
      />
      <ToolButton label="Next slide" shortcut="n" Icon={IconChevronRight} disabled={!next} onClick={go(next)} />
    </Group>
  );
}
