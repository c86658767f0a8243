import { Button, Stack } from "@mantine/core";
import type { ReactNode } from "react";
import { Callout } from "../components/Callout";
import { For } from "../sharing/For";
import { count } from "../wording";
import type { Act } from "./actions";
import type { Flag } from "./flags";
import type { Filter } from "./listing";
import { PickScaleTable } from "./ScaleTableDialog";
import { isHeld } from "./statuses";
import type { SlideList } from "./useSlideList";

interface Props {
  list: SlideList;
  act: Act;
  show: (filter: Filter) => void;
  onScaleTable: (file: File) => void;
}

/** What someone must see to, even if the slides are on the fortieth page. */
export function Concerns({ list: { all, flags }, act, show, onScaleTable }: Props) {
  const flagged = (kind: Flag["kind"]) => all.filter(({ id }) => flags.get(id)?.some((flag) => flag.kind === kind));
  const held = all.filter(isHeld);
  const [missing, changed, shared] = [flagged("missing"), flagged("changed"), flagged("other_patient")];
  const [copies, unusual] = [flagged("copy"), flagged("unusual_scale")];
  const button = (label: string, onClick: () => void) => (
    <Button variant="default" size="xs" onClick={onClick}>
      {label}
    </Button>
  );
  const concern = (kind: "problem" | "warning", slides: unknown[], filter: Filter, text: string, way?: ReactNode) => (
    <Callout
      kind={kind}
      action={
        <>
          {button("Show", () => show(filter))}
          <For role="editor">{way}</For>
        </>
      }
    >
      {slides.length > 0 && `${count(slides.length, "slide has", "slides have")} ${text}`}
    </Callout>
  );

  if (![missing, changed, shared, held, copies, unusual].some(({ length }) => length)) return null;
  return (
    <Stack gap={6}>
      {concern(
        "problem",
        missing,
        { flag: "missing" },
        "moved, or the disk is not there. Results are kept, but no tissue can be shown.",
        button("Point to the new folder", () => act("relink", missing)),
      )}
      {concern(
        "problem",
        changed,
        { flag: "changed" },
        "changed on the disk, and cannot be shown until checked again.",
        button("Check again", () => act("check", changed)),
      )}
      {concern(
        "problem",
        shared,
        { flag: "other_patient" },
        "the same content under different patients. None of them is analysed until the wrong ones are removed.",
      )}
      {concern(
        "warning",
        held,
        { status: "needs_scale" },
        "no scale that can be believed, and will be left out until one is confirmed.",
        <>
          {held.length > 1 && button("Set one for all", () => act("scale", held))}
          <PickScaleTable onFile={onScaleTable} />
        </>,
      )}
      {concern("warning", copies, { flag: "copy" }, "the same content as another slide.")}
      {concern("warning", unusual, { flag: "unusual_scale" }, "a scale that is rare in this cohort.")}
    </Stack>
  );
}
