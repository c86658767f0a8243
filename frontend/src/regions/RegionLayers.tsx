import { useMemo } from "react";
import { useMay } from "../sharing/roles";
import { useStore } from "../store";
import { useViewer } from "../viewer/context";
import { useLegend } from "../viewer/legend/legends";
import { DRAWING_TOOLS, dragging } from "./choice";
import { legendOf, lookAt, placesOf } from "./colouring";
import { Drawing } from "./Drawing";
import { Editing } from "./Editing";
import { figuresOf, type Outlines } from "./figures";
import { FiguresLayer } from "./FiguresLayer";
import type { Look, Scene } from "./painter";
import { lookOf, lookOfClass, type Region } from "./region";
import { replacedAmong, useOutlines } from "./useOutlines";
import { useRegions } from "./useRegions";

/** A pane's outlines and regions, and the tools that work on them. */
export function RegionLayers() {
  const { tool } = useViewer();
  const { regions } = useRegions();
  const { outlines, superseded, structures, measure, values, without, scope, opacity, threshold } = useOutlines();
  const dragged = useStore(dragging);
  const mayEdit = useMay("editor");

  // As text, so that typing a label does not paint twenty thousand outlines again.
  const replaced = useMemo(
    () => (outlines ? JSON.stringify([...replacedAmong(outlines, superseded!, regions)].sort()) : "[]"),
    [outlines, superseded, regions],
  );
  const showing = useMemo(
    () => outlines && showingOf(outlines, JSON.parse(replaced) as number[], without),
    [outlines, replaced, without],
  );
  const drawn = useMemo(
    () => regions.filter(({ role, structure }) => role !== "outline" || !without.includes(structure!)),
    [regions, without],
  );

  /** Those that are hidden have no say in the percentiles. The drawn outlines come after the others. */
  const measured = useMemo(() => {
    if (!measure || !values) return;
    const all = [
      ...Array.from(showing ?? [], (shows, figure) => (shows ? (values.outlines[figure] ?? null) : null)),
      ...drawn.map((region) => (region.area_px2 === undefined ? null : (values.regions[region.id] ?? null))),
    ];
    const unmeasured =
      values.outlines.some((value, figure) => value === null && showing?.[figure]) ||
      drawn.some(({ role }, i) => role === "outline" && all[(showing?.length ?? 0) + i] === null);
    return { all, unmeasured, places: placesOf(all, measure, scope) };
  }, [measure, values, showing, drawn, scope]);

  const outlineScene = useMemo((): Scene | undefined => {
    if (!outlines || !showing) return;
    const byClass = outlines.classes.map((name) =>
      [false, true].map((dashed): Look => ({ ...lookOfClass(structures, name), fill: 0, dashed })),
    );
    function look(figure: number) {
      const ofClass = byClass[outlines!.classOf[figure]!]![outlines!.predicted[figure]!];
      const isStructure = outlines!.classes[outlines!.classOf[figure]!] !== "complete";
      return measured && isStructure ? lookAt(measured.places[figure]!, threshold / 100) : ofClass;
    }
    return { figures: outlines, lookOf: (figure) => (showing[figure] ? look(figure) : undefined) };
  }, [outlines, showing, structures, measured, threshold]);

  const figures = useMemo(() => figuresOf(drawn.map(({ polygons }) => polygons)), [drawn]);
  const [regionScene, measuredScene] = useMemo((): Scene[] => {
    const isMeasured = (figure: number) => measured && drawn[figure]!.role === "outline";
    const look = (region: Region): Look => ({
      ...lookOf(region, structures),
      fill: region.role === "exclude" ? 0.25 : 0,
      dashed: region.role === "rejected",
    });
    const place = (figure: number) => measured!.places[(showing?.length ?? 0) + figure]!;
    return [
      {
        figures,
        lookOf: (figure) => (drawn[figure]!.id === dragged || isMeasured(figure) ? undefined : look(drawn[figure]!)),
      },
      { figures, lookOf: (figure) => (isMeasured(figure) ? lookAt(place(figure), threshold / 100) : undefined) },
    ];
  }, [figures, drawn, structures, dragged, measured, showing, threshold]);

  const looks = [
    ...(outlines?.classes ?? [])
      .filter((name) => !without.includes(name) && (!measured || name === "complete"))
      .map((name) => lookOfClass(structures, name)),
    ...drawn.filter(({ role }) => !measured || role !== "outline").map((region) => lookOf(region, structures)),
  ];
  const swatches = [...new Map(looks.map(({ title, colour }) => [title, { label: title, colour }])).values()];
  const note = !measured && outlines?.predicted.includes(1) ? "Dashed outlines are predicted" : undefined;
  useLegend(swatches.length ? { title: outlines && !measured ? "Outlines" : "Regions", swatches, note } : undefined);
  useLegend(measured && legendOf(measure!, measured.all, scope, threshold / 100, measured.unmeasured));

  return (
    <>
      {outlineScene && <FiguresLayer label="Outlines" scene={outlineScene} opacity={opacity / 100} />}
      {drawn.length > 0 && measured && (
        <FiguresLayer label="Drawn outlines" scene={measuredScene!} opacity={opacity / 100} />
      )}
      {/* The layer that came last is on top. */}
      {drawn.length > 0 && (
        <FiguresLayer key={[!outlineScene, !measured].join()} label="Regions" scene={regionScene!} />
      )}
      <Editing drawn={drawn} figures={figures} outlines={outlineScene} />
      {mayEdit && DRAWING_TOOLS.includes(tool) && <Drawing key={tool} tool={tool} />}
    </>
  );
}

function showingOf({ classes, classOf }: Outlines, replaced: number[], without: string[]): Uint8Array {
  const ofClass = classes.map((name) => Number(!without.includes(name)));
  const showing = Uint8Array.from(classOf, (own) => ofClass[own]!);
  for (const figure of replaced) showing[figure] = 0;
  return showing;
}
