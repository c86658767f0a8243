import { Button, Checkbox, Group, Stack } from "@mantine/core";
import { useSuspenseQuery } from "@tanstack/react-query";
import { useMemo, useState } from "react";
import { answer, api } from "../../api/client";
import { usePathParam, useQueryParams } from "../../app/address";
import { Callout } from "../../components/Callout";
import { Hint } from "../../components/Section";
import { count, number } from "../../wording";
import { files, useMorphometry } from "../links";
import { OutlineLayer, type Stroke } from "./OutlineLayer";
import { SlideFrame } from "./SlideFrame";

type Ring = [number, number][];

interface Outline {
  geometry: { type: "Polygon"; coordinates: Ring[] } | { type: "MultiPolygon"; coordinates: Ring[][] };
  properties: { classification: { name: string }; metadata: { source: "predicted" | "drawn" } };
}

/** None is a colour of PAS or of H&E. */
const COLOURS = ["#00e5ff", "#ffe100", "#ff8c1a", "#39ff7a", "#c6ff00", "#7fb2ff"];
const COMPLETE = { name: "complete", colour: "#dee2e6" };

/** A stroke for each class, and another where the class was also predicted. */
function strokesOf(outlines: Outline[]) {
  const names = [...new Set(outlines.map(({ properties }) => properties.classification.name))].toSorted();
  const classes = names.filter((name) => name !== COMPLETE.name);
  const strokes = new Map<string, Stroke & { outlines: number }>();
  for (const { geometry, properties } of outlines) {
    const [{ name }, dashed] = [properties.classification, properties.metadata.source === "predicted"];
    const title =
      name === COMPLETE.name ? "complete regions" : name.replaceAll("_", " ") + (dashed ? ", predicted" : "");
    const colour = COLOURS[classes.indexOf(name) % COLOURS.length] ?? COMPLETE.colour;
    const stroke = strokes.get(title) ?? { path: new Path2D(), colour, dashed, outlines: 0 };
    strokes.set(title, { ...stroke, outlines: stroke.outlines + 1 });
    for (const ring of geometry.type === "Polygon" ? geometry.coordinates : geometry.coordinates.flat()) {
      ring.forEach(([x, y], n) => (n ? stroke.path.lineTo(x, y) : stroke.path.moveTo(x, y)));
    }
  }
  return [...strokes].toSorted(([a], [b]) => a.localeCompare(b));
}

export function OutlinesScreen() {
  const { links } = useMorphometry();
  const slide_id = usePathParam("slideId");
  const [{ outlines: key = "none", from }] = useQueryParams<"outlines" | "from">();
  const { data: strokes } = useSuspenseQuery({
    queryKey: ["slide-outlines", slide_id, key],
    async queryFn() {
      const request = api.GET("/api/v1/slides/{slide_id}/outlines/{key}", { params: { path: { slide_id, key } } });
      return strokesOf(((await answer(request)) as unknown as { features: Outline[] }).features);
    },
    staleTime: "static",
    gcTime: 0,
  });
  const [shown, setShown] = useState(strokes.map(([title]) => title));
  const drawn = useMemo(
    () => strokes.filter(([title]) => shown.includes(title)).map(([, one]) => one),
    [strokes, shown],
  );
  const predicted = strokes.reduce((sum, [, { dashed, outlines }]) => sum + (dashed ? outlines : 0), 0);
  return (
    <SlideFrame
      slideId={slide_id}
      back={{ to: links.view(from === "measurement" ? from : "outlines"), label: "Morphometry" }}
      layer={(viewer) => <OutlineLayer viewer={viewer} strokes={drawn} />}
    >
      <Checkbox.Group aria-label="Outlines to show" value={shown} onChange={setShown}>
        <Stack gap="xs">
          {strokes.map(([title, { colour, outlines }]) => (
            <Group key={title} justify="space-between" wrap="nowrap">
              <Checkbox
                value={title}
                color={colour}
                iconColor="black"
                label={title[0]!.toUpperCase() + title.slice(1)}
              />
              <Hint>{number(outlines)}</Hint>
            </Group>
          ))}
        </Stack>
      </Checkbox.Group>
      {!strokes.length && <Hint>Nothing is outlined on this slide.</Hint>}
      <Callout kind="warning">
        {predicted > 0 &&
          `A segmenter predicted ${count(predicted, "outline")}, shown dashed. To correct them, edit the download in QuPath and add it as this slide's outlines.`}
      </Callout>
      <Button variant="default" component="a" href={files.outlines(slide_id, key)} download>
        Download for QuPath
      </Button>
    </SlideFrame>
  );
}
