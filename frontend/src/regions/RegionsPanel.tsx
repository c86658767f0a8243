import { Button, ColorSwatch, Group, NavLink, Stack, Text } from "@mantine/core";
import { Callout } from "../components/Callout";
import { Paged } from "../components/Paged";
import { Hint } from "../components/Section";
import { useMay } from "../sharing/roles";
import { useStore } from "../store";
import { useViewer } from "../viewer/context";
import { useStage } from "../viewer/stage/context";
import { around, moveTo } from "../viewer/stage/geometry";
import { area } from "../viewer/stage/lengths";
import { count } from "../wording";
import { pen, SELECT, useChoice } from "./choice";
import { boundsOf, sizeOf } from "./geometry";
import { ImportLink } from "./ImportLink";
import { Measuring } from "./Measuring";
import { lookOf, originalOf, type Region } from "./region";
import { RegionCard } from "./RegionCard";
import { RoleFields } from "./RoleFields";
import { forget } from "./unsaved";
import { useOutlines, useShowOutlines } from "./useOutlines";
import { useRegions } from "./useRegions";

const HOW: Record<string, string> = {
  [SELECT]: "Click a region or an outline. Then drag it or its handles. A double click removes a vertex.",
  polygon: "Click each vertex, and then the first or the last again.",
  freehand: "Drag around it.",
  rectangle: "Drag from corner to corner. Shift makes a square.",
  ellipse: "Drag from corner to corner. Shift makes a circle.",
};

export function RegionsPanel() {
  const [{ tool }, { regions, waiting, error }, { chosen }] = [useViewer(), useRegions(), useChoice()];
  const next = useStore(pen);
  const mayEdit = useMay("editor");
  useShowOutlines();
  return (
    <>
      <Hint>
        {mayEdit
          ? (HOW[tool] ?? "Draw with the tools above the slide. Each change is saved at once.")
          : "Choose a region to see its details. Only editors draw."}
      </Hint>
      {!mayEdit && waiting.length > 0 && (
        <>
          <Callout kind="warning">This browser keeps your last changes, in case you become an editor again.</Callout>
          <Button size="compact-sm" variant="default" flex="none" onClick={() => forget(waiting)}>
            Discard them
          </Button>
        </>
      )}
      <Callout kind="problem">{error?.message}</Callout>
      {chosen ? (
        <RegionCard key={chosen.id} region={chosen} />
      ) : (
        mayEdit && <RoleFields label="The next region" value={next} onChange={pen.set} />
      )}
      <Group justify="space-between">
        <Text size="sm" fw={600}>
          {count(regions.length, "region")}
        </Text>
        <Text role="status" aria-label="Saving" size="xs" c="dimmed">
          {waiting.length
            ? `${count(waiting.length, "change")} not saved yet`
            : mayEdit && regions.length
              ? "All saved"
              : ""}
        </Text>
      </Group>
      <RegionList />
      <ImportLink what="regions" />
      <Measuring />
    </>
  );
}

/** Those that were refused come first, and corrections, of which there may be thousands, last. */
function RegionList() {
  const [{ slide, viewer }, { setTool }] = [useStage(), useViewer()];
  const [{ regions, waiting }, { chosen, choose }, { structures }] = [useRegions(), useChoice(), useOutlines()];
  const refused = new Set(waiting.filter(({ refusal }) => refusal).map(({ id }) => id));
  const rank = (region: Region) => (refused.has(region.id) ? -1 : Number(Boolean(originalOf(region))));

  function goTo({ id, polygons }: Region) {
    const { left, top, right, bottom } = boundsOf(polygons);
    const side_px = Math.max(right - left, bottom - top) / 2;
    moveTo(viewer, around(viewer, { x_px: (left + right - side_px) / 2, y_px: (top + bottom - side_px) / 2, side_px }));
    choose(id);
    setTool(SELECT);
  }

  return (
    <Paged items={regions.toSorted((a, b) => rank(a) - rank(b))} size={20}>
      {(shown) => (
        <Stack role="group" aria-label="Regions of this slide" gap={0}>
          {shown.map((region) => {
            const { title, colour } = lookOf(region, structures);
            return (
              <NavLink
                key={region.id}
                component="button"
                px={6}
                py={3}
                noWrap
                active={region.id === chosen?.id}
                aria-current={region.id === chosen?.id}
                label={region.label || title}
                leftSection={<ColorSwatch color={colour} size={12} radius={2} />}
                rightSection={
                  <Text span size="xs" c={refused.has(region.id) ? "red" : undefined}>
                    {refused.has(region.id)
                      ? "Not saved"
                      : area(region.area_px2 ?? sizeOf(region.polygons).area_px2, slide.mpp)}
                  </Text>
                }
                onClick={() => goTo(region)}
              />
            );
          })}
        </Stack>
      )}
    </Paged>
  );
}
