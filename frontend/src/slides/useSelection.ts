import { useCallbackRef } from "@mantine/hooks";
import { useMemo, useRef, useState, type KeyboardEvent } from "react";
import type { Slide } from "./statuses";

export type Selection = ReturnType<typeof useSelection>;

/** A slide that leaves the list leaves the selection, so no action reaches one that a filter hides. */
export function useSelection(listed: Slide[]) {
  const [ids, setIds] = useState<ReadonlySet<string>>(new Set());
  const anchor = useRef<string>(undefined);
  const slides = useMemo(() => listed.filter(({ id }) => ids.has(id)), [listed, ids]);
  if (slides.length < ids.size) setIds(new Set(slides.map(({ id }) => id)));

  function set(some: Pick<Slide, "id">[], selected: boolean) {
    const next = new Set(ids);
    for (const { id } of some) next[selected ? "add" : "delete"](id);
    setIds(next);
  }

  /** With `range`, all the slides since the one that was toggled last follow it, across pages too. */
  const toggle = useCallbackRef((id: string, range: boolean) => {
    const [from = -1, to = -1] = [anchor.current, id].map((end) => listed.findIndex((slide) => slide.id === end));
    set(range && from >= 0 ? listed.slice(Math.min(from, to), Math.max(from, to) + 1) : [{ id }], !ids.has(id));
    anchor.current = id;
  });

  const clear = () => setIds(new Set());
  const selectAll = () => set(listed, true);

  /** For the element around the slides, each of which has `data-slide` and holds a checkbox and perhaps a link. */
  function onKeyDown(event: KeyboardEvent<HTMLElement>) {
    const items = [...event.currentTarget.querySelectorAll<HTMLElement>("[data-slide]")];
    const target = event.target as HTMLElement;
    const at = items.findIndex((item) => item.contains(target));
    if (at < 0 || event.altKey || target.closest("[aria-haspopup]")) return;
    const across = items.filter(({ offsetTop }) => offsetTop === items[0]?.offsetTop).length;
    const steps: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -across, ArrowDown: across };
    const to = at + (steps[event.key] ?? NaN);
    if (items[to]) {
      items[to].querySelector("input")?.focus();
      const passed = items.slice(Math.min(at, to), Math.max(at, to) + 1).map((item) => ({ id: item.dataset.slide! }));
      if (event.shiftKey) set(passed, true);
    } else if (event.key === "a" && (event.ctrlKey || event.metaKey)) selectAll();
    else if (event.key === "Escape") clear();
    else if (event.key === "Enter" && target.tagName === "INPUT") items[at]?.querySelector("a")?.click();
    else return;
    event.preventDefault();
  }

  return { slides, has: (id: string) => ids.has(id), toggle, selectAll, clear, onKeyDown };
}
