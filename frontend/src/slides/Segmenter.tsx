import { Anchor, Radio, Stack } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { useState } from "react";
import { answer, api, type Schemas } from "../api/client";
import { inCohort } from "../api/queries";
import { useCohort } from "../cohort/useCohort";
import { Callout } from "../components/Callout";
import { ActionDialog } from "../components/dialogs";
import { Hint } from "../components/Section";
import { For } from "../sharing/For";

type Method = Schemas["SegmenterIn"]["segmenter"];

const METHODS: Record<Method, { name: string; description: string }> = {
  colour: { name: "colour", description: "Takes about a second a slide, and needs no download." },
  hest: {
    name: "HEST's network",
    description:
      "Downloaded on first use, and slow without a GPU. Its licence, CC BY-NC-SA 4.0, rules out commercial use.",
  },
};

export function Segmenter() {
  const { cohort } = useCohort();
  const [choosing, { open, close }] = useDisclosure();
  return (
    <>
      <Hint>
        Tissue is found by {METHODS[cohort.segmenter].name}.{" "}
        <For role="editor">
          <Anchor component="button" inherit aria-label="Change how tissue is found" onClick={open}>
            Change
          </Anchor>
        </For>
      </Hint>
      {choosing && <SegmenterDialog cohort={cohort} onClose={close} />}
    </>
  );
}

function SegmenterDialog({ cohort, onClose }: { cohort: Schemas["CohortOut"]; onClose: () => void }) {
  const [segmenter, setSegmenter] = useState(cohort.segmenter);
  return (
    <ActionDialog
      title="How tissue is found"
      verb="Change"
      ready={segmenter !== cohort.segmenter}
      action={() =>
        answer(api.PUT("/api/v1/cohorts/{cohort_id}/segmenter", { ...inCohort(cohort.id), body: { segmenter } }))
      }
      onClose={onClose}
    >
      <Radio.Group aria-label="Method" value={segmenter} onChange={(method) => setSegmenter(method as Method)}>
        <Stack gap="sm">
          {Object.entries(METHODS).map(([method, { name, description }]) => (
            <Radio key={method} value={method} label={`By ${name}`} description={description} />
          ))}
        </Stack>
      </Radio.Group>
      <Callout kind="warning">
        {segmenter !== cohort.segmenter &&
          "Every slide of the cohort is checked again. Analyses of these slides become out of date, and updating them reads the slides anew."}
      </Callout>
    </ActionDialog>
  );
}
