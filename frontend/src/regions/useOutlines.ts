import { useQuery } from "@tanstack/react-query";
import { useEffect, useEffectEvent, useMemo } from "react";
import { paramNow, usePathParam } from "../app/address";
import { ofPane, readWhole, usePaneParams } from "../viewer/address";
import type { Scope } from "../viewer/layers/layer";
import { useStage } from "../viewer/stage/context";
import { figureLike, type Outlines } from "./figures";
import type { Polygons } from "./geometry";
import { overlayQuery, packedQuery, supersededQuery, valuesQuery } from "./queries";
import { originalOf, type Region, type Structures } from "./region";

export const [HIDDEN, BY_CLASS] = ["none", "class"];

/** `outlines` is one of the two above, or the name of a feature. `without` lists the classes that are hidden. */
export const OUTLINE_PARAMS = ["outlines", "outline-opacity", "outline-threshold", "outline-scale", "without"] as const;

const NO_STRUCTURES: Structures = [];

/** The slide's imported or predicted outlines, and how the pane is to show them. */
export function useOutlines() {
  const { pane, slide } = useStage();
  const [params, change] = usePaneParams<(typeof OUTLINE_PARAMS)[number]>(pane);
  const { data: overlay, error } = useQuery(overlayQuery(usePathParam("cohortId"), slide.id));
  const wanted = params.outlines ?? HIDDEN;
  const [shown, measure] = [wanted !== HIDDEN, overlay?.measures.find(({ name }) => name === wanted)];
  const packed = useQuery({ ...packedQuery(slide.id, overlay?.key), enabled: shown });
  const superseded = useQuery({ ...supersededQuery(slide.id, overlay?.key), enabled: shown });
  // With any feature, the server has the measurements at hand by the time that one is chosen.
  const feature = (measure ?? overlay?.measures[0])?.name;
  const values = useQuery({ ...valuesQuery(slide.id, overlay?.objects, overlay?.key, feature), enabled: shown });
  const without = useMemo(() => params.without?.split(" ") ?? [], [params.without]);
  const scope: Scope = params["outline-scale"] === "cohort" && measure?.usual ? "cohort" : "slide";
  return {
    overlay,
    structures: overlay?.structures ?? NO_STRUCTURES,
    shown,
    undecided: !params.outlines,
    outlines: shown && superseded.data ? packed.data : undefined,
    superseded: superseded.data,
    measure,
    values: measure && values.data,
    without,
    showClass: (name: string, shows: boolean) => {
      const others = (paramNow(ofPane("without", pane))?.split(" ") ?? []).filter((other) => other !== name);
      change({ without: (shows ? others : [...others, name]).join(" ") });
    },
    opacity: readWhole(params["outline-opacity"], 0, 100) ?? (measure ? 65 : 100),
    threshold: readWhole(params["outline-threshold"], 0, 99) ?? 0,
    scope,
    isLoading: packed.isLoading || superseded.isLoading || Boolean(measure && values.isLoading) || overlay?.checking,
    problem: (error ?? packed.error ?? superseded.error ?? values.error)?.message ?? overlay?.problem,
    change,
  };
}

/** Whoever is drawing needs to see what is outlined already. They then stay until they are hidden. */
export function useShowOutlines() {
  const { overlay, undecided, change } = useOutlines();
  const show = useEffectEvent(() => change({ outlines: BY_CLASS }));
  const due = undecided && Boolean(overlay?.key || overlay?.objects);
  useEffect(() => void (due && show()), [due]);
}

const likes = new WeakMap<Outlines, WeakMap<Polygons, number | undefined>>();

/** The outlines that regions stand in for: all that the server knows of, and those corrected since it was asked. */
export function replacedAmong(outlines: Outlines, superseded: number[], regions: Region[]): Set<number> {
  if (!likes.has(outlines)) likes.set(outlines, new WeakMap());
  const [known, replaced] = [likes.get(outlines)!, new Set(superseded)];
  for (const { polygons } of regions.map(originalOf).filter((original) => original !== null)) {
    if (!known.has(polygons)) known.set(polygons, figureLike(outlines, polygons));
    if (known.get(polygons) !== undefined) replaced.add(known.get(polygons)!);
  }
  return replaced;
}
