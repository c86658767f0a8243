import { Button, Loader, SegmentedControl, Stack, Switch, Text } from "@mantine/core";
import { Link } from "react-router";
import type { Schemas } from "../api/client";
import { paramNow, useQueryParams } from "../app/address";
import { useCohort } from "../cohort/useCohort";
import { Callout } from "../components/Callout";
import { Hint } from "../components/Section";
import { For } from "../sharing/For";
import type { Model } from "../viewer/context";
import { PercentSlider } from "../viewer/layers/LookControls";
import { useLayer } from "../viewer/layers/useLayer";
import { count, number, roundedPercent } from "../wording";
import { AreaFields } from "./AreaFields";
import { ConceptChoice } from "./ConceptChoice";
import { asPreviewed, percentileOf, scoreOf } from "./kept";
import { limitBy, limitInAddress, limitOf, type ConceptLimit, type Limit, type Offered } from "./limit";
import { usePreview } from "./usePreview";

const SIDES = [
  { value: "above", label: "Keep above" },
  { value: "below", label: "Keep below" },
];

export function LimitPanel({ model }: { model: Model }) {
  const [, change] = useQueryParams<"limit">();
  const { layer, params, change: changeLayer } = useLayer();
  const { limit } = usePreview(model.analysis);
  const offered = offeredBy(model.results);
  const show = (shown?: Limit) => change({ limit: shown ? JSON.stringify(shown) : null });

  function amend(changes: (present: Limit) => Partial<Limit>) {
    const present = limitInAddress(paramNow("limit"));
    if (present) show({ ...present, ...changes(present) });
  }

  function begin() {
    const own = limitOf(model.analysis.settings);
    const mapped = layer.kind === "concept" && offered.find(({ name }) => name === params.concept);
    show({ ...own, concept: own.concept ?? (mapped ? limitBy(mapped) : null) });
    // What is kept is judged by the tissue, which a map would cover.
    changeLayer({ layer: "none" });
  }

  return (
    <Stack gap="xs">
      <Switch
        label="Preview a limit"
        description="Such as tumour only, or no pen"
        checked={Boolean(limit)}
        onChange={({ target }) => (target.checked ? begin() : show())}
      />
      {limit && <Previewed analysis={model.analysis} limit={limit} offered={offered} amend={amend} />}
    </Stack>
  );
}

interface Props {
  analysis: Schemas["AnalysisOut"];
  limit: Limit;
  offered: Offered[];
  amend: (changes: (present: Limit) => Partial<Limit>) => void;
}

function Previewed({ analysis, limit, offered, amend }: Props) {
  const { links } = useCohort();
  const { preview, kept, error, isLoading } = usePreview(analysis);
  const { concept } = limit;
  const change = (changes: Partial<ConceptLimit>) =>
    amend(({ concept }) => ({ concept: concept && { ...concept, ...changes } }));
  return (
    <>
      <AreaFields size="xs" limit={limit} onChange={(changes) => amend(() => changes)} />
      <ConceptChoice
        size="xs"
        offered={offered}
        concept={concept}
        onChange={(chosen) => amend(() => ({ concept: chosen }))}
      />
      {concept && preview?.percentiles && (
        <>
          <SegmentedControl
            aria-label="Side of the threshold"
            size="xs"
            data={SIDES}
            value={concept.keep}
            onChange={(keep) => change({ keep: keep as ConceptLimit["keep"] })}
          />
          <PercentSlider
            label="Percentile of the cohort"
            max={99}
            value={percentileOf(concept, preview.percentiles)}
            onChange={(value) => change({ scale: "percentile", value: Math.max(1, value) })}
          />
          <Hint>A score of {number(scoreOf(concept, preview.percentiles), 3)}, on every slide.</Hint>
        </>
      )}
      {isLoading && <Loader size="xs" aria-label="Finding the patches" />}
      <Callout kind="problem">{error?.message}</Callout>
      {kept && <Share kept={kept} problem={preview?.problem} />}
      <For role="editor">
        <Button
          component={Link}
          to={links.limitedAnalysis(analysis.id, JSON.stringify(asPreviewed(limit, analysis, preview)))}
          flex="none"
        >
          Analyse with this limit
        </Button>
      </For>
    </>
  );
}

function Share({ kept, problem }: { kept: boolean[]; problem?: string | null }) {
  const some = kept.filter(Boolean).length;
  return (
    <Text size="sm" fw={600} role="status">
      {some
        ? `Keeps ${number(some)} of this slide's ${count(kept.length, "patch", "patches")} (${roundedPercent(some / kept.length)}).`
        : `This slide would be left out. ${problem ?? "None of its patches is kept."}`}
    </Text>
  );
}

function offeredBy({ concepts, artefacts, tries }: Schemas["ResultsOut"]): Offered[] {
  return [...concepts, ...artefacts].map(({ association: { concept: name }, source, tried_id }) => {
    const marks = tries.find(({ id }) => id === tried_id)?.marks;
    return marks ? { name, source: "marks", marks } : { name, source };
  });
}
