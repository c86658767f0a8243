import { Button, CloseButton, Group, Stack, Text, Textarea, TextInput } from "@mantine/core";
import { Callout } from "../components/Callout";
import { Facts } from "../components/Facts";
import { Hint } from "../components/Section";
import { For } from "../sharing/For";
import { useViewer } from "../viewer/context";
import { useStage } from "../viewer/stage/context";
import { area, length } from "../viewer/stage/lengths";
import { choice, pen, SELECT, useChoice } from "./choice";
import { sizeOf } from "./geometry";
import { lookOf, originalOf, ROLES, type Region } from "./region";
import { RegionScores } from "./RegionScores";
import { RoleFields } from "./RoleFields";
import { useOutlines } from "./useOutlines";
import { useRegions } from "./useRegions";

/** The selected region, or the selected outline, which any change here turns into a correction. */
export function RegionCard({ region }: { region: Region }) {
  const [{ slide }, { model, tool, setTool }] = [useStage(), useViewer()];
  const { untouched, redrawing, put, remove } = useChoice();
  const { saved, waiting, change } = useRegions();
  const { measure, values } = useOutlines();
  const { id, role } = region;
  const { area_px2, perimeter_px } =
    region.area_px2 === undefined ? sizeOf(region.polygons) : (region as Required<Region>);
  const [original, value] = [originalOf(region), untouched ? values?.outlines[untouched.figure] : values?.regions[id]];
  const title = untouched
    ? `${untouched.predicted ? "Predicted" : "Imported"} outline`
    : role === "rejected"
      ? "Rejected outline"
      : original
        ? "Corrected outline"
        : "Selected region";

  function redraw() {
    choice.set({ ...choice.get()!, redrawing: true });
    if (tool !== "polygon") setTool("freehand");
  }
  function restore() {
    change([[id, null]]);
    choice.set(undefined);
  }
  /** Regions are mostly drawn in runs of one kind. */
  function reassign(fields: Pick<Region, "role" | "structure">) {
    put({ ...region, ...fields });
    if (!original) pen.set(fields);
  }

  const button = { size: "compact-sm", variant: "default" };
  return (
    <Stack component="section" aria-label="Selected" gap="xs" p="xs" bg="var(--well)" bdrs="md">
      <Group justify="space-between">
        <Text size="sm" fw={600}>
          {title}
        </Text>
        <CloseButton size="sm" aria-label="Select nothing" onClick={() => choice.set(undefined)} />
      </Group>
      <Callout kind="problem" title="Not saved.">
        {waiting.find((other) => other.id === id)?.refusal}
      </Callout>
      <Facts
        facts={{
          Area: area(area_px2, slide.mpp),
          Perimeter: length(perimeter_px, slide.mpp),
          ...(typeof value === "number" && { "Its colour": `${Number(value.toPrecision(4))} ${measure!.unit}` }),
        }}
      />
      <For role="editor" otherwise={<Written region={region} />}>
        {role === "rejected" ? (
          <Hint>{ROLES.rejected.meaning}</Hint>
        ) : (
          <RoleFields label={original ? undefined : "Use"} value={region} onChange={reassign} />
        )}
        <TextInput
          label="Label"
          size="xs"
          maxLength={255}
          value={region.label}
          onChange={({ target }) => put({ ...region, label: target.value.replaceAll("\t", " ") }, `label ${id}`)}
        />
        <Textarea
          label="Comment"
          size="xs"
          autosize
          minRows={1}
          maxRows={6}
          maxLength={10_000}
          value={region.comment}
          onChange={({ target }) => put({ ...region, comment: target.value }, `comment ${id}`)}
        />
        <Group gap={6}>
          {role !== "rejected" && (
            <>
              {tool !== SELECT && (
                <Button {...button} onClick={() => setTool(SELECT)}>
                  Edit
                </Button>
              )}
              <Button {...button} onClick={redraw}>
                Redraw
              </Button>
              <Button {...button} c="red" onClick={remove}>
                {original ? "Reject" : "Delete"}
              </Button>
            </>
          )}
          {untouched?.predicted && (
            <Button {...button} onClick={() => put(region)}>
              Accept
            </Button>
          )}
          {original && !untouched && (
            <Button {...button} onClick={restore}>
              Restore the original
            </Button>
          )}
        </Group>
        {redrawing && <Hint>Draw its new outline on the slide.</Hint>}
      </For>
      {model && saved?.some((other) => other.id === id) && <RegionScores model={model} region={region} />}
    </Stack>
  );
}

/** What an editor has fields for. */
function Written({ region }: { region: Region }) {
  const { structures } = useOutlines();
  return (
    <>
      <Facts facts={{ Use: lookOf(region, structures).title, ...(region.label && { Label: region.label }) }} />
      {region.comment && (
        <Text size="sm" style={{ whiteSpace: "pre-line", overflowWrap: "anywhere" }}>
          {region.comment}
        </Text>
      )}
    </>
  );
}
