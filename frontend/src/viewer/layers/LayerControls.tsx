import { Checkbox, Loader, NumberInput, Select } from "@mantine/core";
import { useDebouncedCallback } from "@mantine/hooks";
import { queryClient } from "../../api/queryClient";
import { Callout } from "../../components/Callout";
import { Hint } from "../../components/Section";
import { For } from "../../sharing/For";
import { useViewer } from "../context";
import { useStage } from "../stage/context";
import { choiceOf, NO_LAYER, TISSUE, type Wanted } from "./layer";
import { PercentSlider, ScopeChoice, SmoothSwitch } from "./LookControls";
import { CONCEPT } from "./modelLayers";
import { TermInput } from "./TermInput";
import { mapQuery, useLayer } from "./useLayer";

export function LayerControls() {
  const [{ slide }, { layers, model }] = [useStage(), useViewer()];
  const { layer, params, change, error, isLoading, opacity, threshold, smooth, scope } = useLayer();
  const ofConcept = layer.kind === "concept" || layer.kind === "attended";
  function show(wanted: Wanted) {
    // The server can work while the screen is rendered.
    const next = layers.of({ dimension: params.dimension, ...wanted });
    if (next.map) void queryClient.prefetchQuery(mapQuery(next, slide.id));
    change({ layer: null, concept: null, like: null, ...wanted });
  }
  const showConcept = (concept: string) => show({ concept, ...(layer.kind === "attended" && { layer: layer.kind }) });
  const showDimension = useDebouncedCallback(
    (dimension: string | number) => change({ dimension: String(dimension) }),
    150,
  );
  return (
    <>
      <Select
        label="Layer"
        maxDropdownHeight={360}
        data={layer.kind === "similar" ? [choiceOf(layer), ...layers.choices] : layers.choices}
        value={ofConcept ? CONCEPT + params.concept : layer.kind}
        onChange={(value) =>
          value?.startsWith(CONCEPT) ? showConcept(value.slice(CONCEPT.length)) : value && show({ layer: value })
        }
        rightSection={isLoading ? <Loader size={14} /> : undefined}
      />
      <For role="editor">{model?.results.reads_text && <TermInput model={model} onConcept={showConcept} />}</For>
      {ofConcept && (
        <Checkbox
          label="Weigh by attention"
          checked={layer.kind === "attended"}
          onChange={({ target }) => change({ layer: target.checked ? "attended" : null })}
        />
      )}
      {layer.kind === "dimension" && (
        <NumberInput
          label="Dimension"
          min={0}
          allowDecimal={false}
          defaultValue={params.dimension ?? 0}
          onChange={showDimension}
        />
      )}
      <Callout kind="problem">{error?.message}</Callout>
      <Callout kind="note">
        {layer === TISSUE && !slide.mask_url && "Tissue is looked for once the slide has a scale."}
      </Callout>
      {layer !== NO_LAYER && (
        <PercentSlider label="Opacity" value={opacity} onChange={(value) => change({ opacity: String(value) })} />
      )}
      {layer.map && (
        <>
          <PercentSlider
            label="Threshold"
            max={99}
            value={threshold}
            onChange={(value) => change({ threshold: value ? String(value) : null })}
          />
          <ScopeChoice value={scope} onChange={(scale) => change({ scale })} />
        </>
      )}
      {layer !== NO_LAYER && <SmoothSwitch value={smooth} onChange={(on) => change({ smooth: on ? "1" : null })} />}
      <Callout kind="warning">{layer.map && model?.results.profile_caveat}</Callout>
      {layer.sentences.map((sentence) => (
        <Hint key={sentence}>{sentence}</Hint>
      ))}
    </>
  );
}
