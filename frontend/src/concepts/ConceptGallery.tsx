import { Stack } from "@mantine/core";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { use } from "react";
import { answer, api, type Schemas } from "../api/client";
import { inAnalysis } from "../api/queries";
import { Callout } from "../components/Callout";
import { Hint } from "../components/Section";
import { Linked } from "../selection/useSelection";
import { useMay } from "../sharing/roles";
import { Gallery } from "./Gallery";

export const DASHED = "A dashed one has the score, but the model pays it less attention.";

export const NO_PATCHES = "There are no patches to show. They need the slides, and features with coordinates.";

interface Props {
  analysis: Schemas["AnalysisOut"];
  concept: Schemas["ConceptDetail"];
}

/** A concept's patches: from the selected patients where there are any, and otherwise from all. */
export function ConceptGallery({ analysis, concept: { gallery, association, tried_id } }: Props) {
  const body = { concept: association.concept, patients: [...(use(Linked)?.selected ?? [])] };
  const enabled = body.patients.length > 0 && gallery.length > 0;
  const mayEdit = useMay("editor");
  const { data, error } = useQuery({
    queryKey: ["gallery", analysis.id, analysis.result_key, tried_id, body],
    queryFn: ({ signal }) =>
      answer(api.POST("/api/v1/analyses/{analysis_id}/gallery", { ...inAnalysis(analysis.id), body, signal })),
    enabled,
    placeholderData: keepPreviousData,
  });
  if (!gallery.length) return <Hint>{NO_PATCHES}</Hint>;

  const theirs = enabled ? data : undefined;
  const shown = (patches: Schemas["Patch"][], from: string, visibility?: "hidden") => (
    <Stack gap="sm" miw={0} style={{ gridArea: "1 / 1", visibility }}>
      <Gallery analysisId={analysis.id} patches={patches} columns={6} concept={body.concept} />
      <Hint>
        {patches.length
          ? `Patches with a high score and high attention, ${from}. ${patches.some((patch) => patch.little_attention) ? DASHED : ""} Click one to see its slide. Encoders misread some terms${mayEdit ? ", so say whether each is right" : ""}.`
          : "Of the patches sampled from the selected patients, none scores in the cohort's top tenth for this concept."}
      </Hint>
    </Stack>
  );
  return (
    <div style={{ display: "grid" }}>
      {theirs ? shown(theirs, "from the selected patients") : shown(gallery, EVERYONE)}
      {/* It holds the height, or the chart below would move under the pointer that selects in it. */}
      {theirs && shown(gallery, EVERYONE, "hidden")}
      <Callout kind="problem">{enabled && error?.message}</Callout>
    </div>
  );
}

const EVERYONE = "each from another patient";
