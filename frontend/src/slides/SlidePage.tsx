import { startTransition, useEffect, useState } from "react";
import { useMay } from "../sharing/roles";
import type { Act } from "./actions";
import type { Flag } from "./flags";
import { SlideCard } from "./SlideCard";
import classes from "./Slides.module.css";
import { SlideTable } from "./SlideTable";
import type { Slide } from "./statuses";
import type { Selection } from "./useSelection";
import type { SlideList } from "./useSlideList";

const NO_FLAGS: Flag[] = [];
const DRAWN_AT_ONCE = 16;

interface Props {
  slides: Slide[];
  layout: string;
  list: SlideList;
  selection: Selection;
  act: Act;
}

/** One page of the list. After a search, the first slides do not wait for those below the screen to be drawn. */
export function SlidePage({ slides, layout, list, selection, act }: Props) {
  const ids = slides.map(({ id }) => id).join();
  const [drawn, setDrawn] = useState(ids);
  const mayEdit = useMay("editor");
  useEffect(() => startTransition(() => setDrawn(ids)), [ids]);
  const rows = slides
    .filter(({ id }, place) => place < DRAWN_AT_ONCE || drawn.includes(id))
    .map((slide) => ({
      slide,
      flags: list.flags.get(slide.id) ?? NO_FLAGS,
      link: list.viewerLink(slide.id),
      selected: selection.has(slide.id),
      toggle: selection.toggle,
      act,
      mayEdit,
    }));
  return (
    <div
      onKeyDown={mayEdit ? selection.onKeyDown : undefined}
      className={layout === "table" ? undefined : classes.grid}
    >
      {layout === "table" ? (
        <SlideTable rows={rows} />
      ) : (
        rows.map((row) => <SlideCard key={row.slide.id} mask={layout === "masks"} {...row} />)
      )}
    </div>
  );
}
