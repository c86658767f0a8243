import { queryOptions, skipToken, useQuery } from "@tanstack/react-query";
import type { Square } from "../../app/links";
import { readWhole, usePaneParams } from "../address";
import { useViewer } from "../context";
import { useStage } from "../stage/context";
import type { Point } from "../stage/geometry";
import { placed, type Placed } from "./colouring";
import { WANTED, type Layer, type PatchMap, type Scope } from "./layer";

/** Enough to read the map, with the tissue still plain under it. */
const FIRST_OPACITY = 50;

export const LAYER_PARAMS = [...WANTED, "opacity", "threshold", "smooth", "scale"] as const;

export const mapQuery = ({ map }: Layer, slideId: string) =>
  queryOptions({
    queryKey: ["map", slideId, map?.key],
    queryFn: map ? () => map.fetch(slideId) : skipToken,
    staleTime: "static",
    structuralSharing: false,
    // For as long as the slide is open: its pane lets them go.
    gcTime: Infinity,
  });

/** The pane's layer, how it is to look, and its map once that has come. */
export function useLayer() {
  const { pane, slide } = useStage();
  const [params, change] = usePaneParams<(typeof LAYER_PARAMS)[number]>(pane);
  const layer = useViewer().layers.of(params);
  const { data: map, error, isLoading } = useQuery(mapQuery(layer, slide.id));
  const scope: Scope =
    params.scale === "slide" || params.scale === "cohort" ? params.scale : (layer.map?.scope ?? "slide");
  return {
    layer,
    map,
    error,
    isLoading,
    params,
    change,
    scope,
    placing: map && placingOf(map, layer.map!.ramp !== "amount", scope),
    opacity: readWhole(params.opacity, 0, 100) ?? FIRST_OPACITY,
    threshold: readWhole(params.threshold, 0, 99) ?? 0,
    smooth: params.smooth === "1",
  };
}

const placings = new WeakMap<PatchMap, Partial<Record<Scope, Placed>>>();

/** Worked out once, for all who ask. */
export function placingOf(map: PatchMap, signed: boolean, scope: Scope): Placed {
  if (!placings.has(map)) placings.set(map, {});
  return (placings.get(map)![scope] ??= placed(map, signed, scope));
}

export const squareOf = ({ x_px, y_px, side_px }: PatchMap, patch: number): Square => ({
  x_px: x_px[patch]!,
  y_px: y_px[patch]!,
  side_px,
});

/** Where patches overlap, it is the one whose centre is nearest. */
export function patchAt(map: PatchMap, point: Point): Square | undefined {
  const half = map.side_px / 2;
  let [nearest, least] = [-1, half];
  for (let patch = 0; patch < map.x_px.length; patch++) {
    const away = Math.max(
      Math.abs(map.x_px[patch]! + half - point.x_px),
      Math.abs(map.y_px[patch]! + half - point.y_px),
    );
    if (away <= least) [nearest, least] = [patch, away];
  }
  return nearest < 0 ? undefined : squareOf(map, nearest);
}

/** The patches that can be pointed at: those of the layer or, where it has none, those that the model reads. */
export function usePatches() {
  const [{ slide }, { layers }, { layer }] = [useStage(), useViewer(), useLayer()];
  const having = layer.map ? layer : layers.of({});
  return { layer: having, map: useQuery(mapQuery(having, slide.id)).data };
}
