import { Group, Image, Text, UnstyledButton } from "@mantine/core";
import { useDeferredValue, useMemo } from "react";
import { urls } from "../../api/urls";
import { writePatch } from "../../app/links";
import { usePaneParams } from "../address";
import type { Layer, PatchMap } from "../layers/layer";
import { RAMPS } from "../layers/palettes";
import { squareOf, usePatches } from "../layers/useLayer";
import { useStage } from "../stage/context";
import { around, moveTo } from "../stage/geometry";
import classes from "../Viewer.module.css";

const PLACES = 12;
/** In patches' sides, so that one hot spot does not fill the strip. */
const APART = 3;

/** The peaks of the layer, strongest first. */
export function Strip() {
  const { layer, map } = usePatches();
  // The map itself is painted first.
  const mayShow = useDeferredValue(map) === map;
  return map && mayShow && <Peaks layer={layer} map={map} />;
}

function Peaks({ layer, map }: { layer: Layer; map: PatchMap }) {
  const { ramp, ends } = layer.map!;
  const { viewer, slide, pane } = useStage();
  const [{ patch: chosen }, change] = usePaneParams<"patch">(pane);
  const found = useMemo(() => peaks(map, ramp !== "amount"), [map, ramp]);
  return (
    <Group component="nav" aria-label="Most important regions" className={classes.strip} gap={6} wrap="nowrap">
      <Text size="xs" w={100} flex="none" lineClamp={4}>
        Strongest in <b>{layer.title}</b>
      </Text>
      {found.map((patch, rank) => {
        const square = squareOf(map, patch);
        const end = map.values[patch]! > 0 ? 1 : 0;
        return (
          <UnstyledButton
            key={patch}
            aria-label={`Region ${rank + 1}${ramp === "amount" ? "" : `: ${ends[end]}`}`}
            aria-current={chosen === writePatch(square)}
            className={classes.peak}
            style={ramp === "amount" ? {} : { borderBottom: `4px solid ${RAMPS[ramp].at(-end)}` }}
            onClick={() => {
              change({ patch: writePatch(square) });
              moveTo(viewer, around(viewer, square));
            }}
          >
            <Image src={urls.square(slide.id, square)} alt="" w={64} h={64} fetchPriority="low" />
          </UnstyledButton>
        );
      })}
    </Group>
  );
}

function peaks({ values, x_px, y_px, side_px }: PatchMap, signed: boolean): number[] {
  const strength = Float64Array.from(values, (value) => (signed ? Math.abs(value) : value));
  const reach = Math.min(APART, Math.sqrt(values.length / PLACES) / 2) * side_px;
  const found: number[] = [];
  while (found.length < PLACES) {
    const peak = strength.reduce((best, value, patch) => (value > strength[best]! ? patch : best), 0);
    if (!(strength[peak]! > -Infinity)) break;
    found.push(peak);
    for (let patch = 0; patch < strength.length; patch++) {
      if (Math.abs(x_px[patch]! - x_px[peak]!) <= reach && Math.abs(y_px[patch]! - y_px[peak]!) <= reach)
        strength[patch] = -Infinity;
    }
  }
  return found;
}
