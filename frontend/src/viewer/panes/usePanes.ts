import { useEffect } from "react";
import { usePathParam, useQueryParams } from "../../app/address";
import { MOST_PANES, ofPane, readWhole } from "../address";
import { LAYER_PARAMS } from "../layers/useLayer";
import type { Stage } from "../stage/context";
import { moveTo, positionOf } from "../stage/geometry";

/** Each pane's slide, and whether the panes move together. */
export function usePanes() {
  const first = usePathParam("slideId");
  const [params, change] = useQueryParams<string>();
  const count = readWhole(params.panes, 1, MOST_PANES) ?? 1;
  const slideIds = Array.from({ length: count }, (_, pane) => (pane && params[ofPane("slide", pane)]) || first);

  /** A new pane starts as a copy of the first, but for what `own` gives it. */
  function setCount(wanted: number, own: (pane: number) => Record<string, string | null>) {
    const changes: Record<string, string | null> = { panes: wanted > 1 ? String(wanted) : null };
    for (const name of Object.keys(params)) if (Number(name.match(/\D(\d)$/)?.[1]) > wanted) changes[name] = null;
    for (let pane = count; pane < wanted; pane++) {
      const copied = Object.fromEntries([...LAYER_PARAMS, "at"].map((name) => [name, params[name] ?? null]));
      for (const [name, value] of Object.entries({ ...copied, ...own(pane) })) changes[ofPane(name, pane)] = value;
    }
    change(changes);
  }

  return {
    slideIds,
    setCount,
    locked: !params.unlocked,
    setLocked: (on: boolean) => change({ unlocked: on ? null : "1" }),
  };
}

/** Panes of the leader's slide show what it shows. Those of other slides keep its magnification. */
export function useFollowing(leader: Stage | undefined, stages: Stage[]) {
  useEffect(() => {
    if (!leader) return;
    function follow() {
      const position = positionOf(leader!.viewer, true);
      for (const { viewer, slide } of stages) {
        if (viewer === leader!.viewer) continue;
        if (slide.id === leader!.slide.id) moveTo(viewer, position, true);
        else if (slide.mpp && leader!.slide.mpp)
          moveTo(viewer, { scale: (position.scale * slide.mpp) / leader!.slide.mpp }, true);
      }
    }
    follow();
    leader.viewer.addHandler("viewport-change", follow);
    return () => void leader.viewer.removeHandler("viewport-change", follow);
  }, [leader, stages]);
}
