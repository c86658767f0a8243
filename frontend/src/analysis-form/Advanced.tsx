import { Checkbox, Group, NumberInput } from "@mantine/core";
import type { Schemas } from "../api/client";
import { AdvancedPanel } from "../components/AdvancedPanel";
import { Lines } from "../dictionaries/Lines";
import type { Encoder } from "../models/encoders";
import { number } from "../wording";
import { ExactArithmetic } from "./ExactArithmetic";
import type { SettingsProps } from "./settings";
import { SitesApart } from "./SitesApart";

const PATCHES_PER_STEP = 2048;

/** A number field gives a string while it is empty or half typed. */
const orNull = (typed: number | string) => Number(typed) || null;

interface Props extends SettingsProps {
  encoder?: Encoder;
  conceptEncoder?: Encoder;
  trains: boolean;
  outcomeSet?: Schemas["OutcomeSetOut"];
}

export function Advanced({ encoder, conceptEncoder, trains, outcomeSet, settings, onChange }: Props) {
  const field = { allowNegative: false, hideControls: true };
  return (
    <AdvancedPanel>
      {/* Choosing a model fills these in, and the fields keep their own text. */}
      <Group grow key={settings.model}>
        {!settings.features && (
          <>
            <NumberInput
              {...field}
              label="Patch size in pixels"
              placeholder={encoder && `${encoder.patch_px}, the encoder's own`}
              allowDecimal={false}
              defaultValue={settings.patch_px ?? ""}
              onChange={(typed) => onChange({ patch_px: orNull(typed) })}
            />
            <NumberInput
              {...field}
              label="Magnification"
              placeholder={encoder && `${number(encoder.magnification, 1)}, the encoder's own`}
              defaultValue={settings.magnification ?? ""}
              onChange={(typed) => onChange({ magnification: orNull(typed) })}
            />
          </>
        )}
        {!settings.features && settings.first_look !== null && (
          <NumberInput
            {...field}
            label="First-look patches"
            allowDecimal={false}
            defaultValue={settings.first_look}
            onChange={(typed) => Number(typed) && onChange({ first_look: Number(typed) })}
          />
        )}
        <NumberInput
          {...field}
          label="Random seed"
          placeholder="0"
          allowDecimal={false}
          defaultValue={settings.seed}
          onChange={(typed) => onChange({ seed: Number(typed) })}
        />
      </Group>
      {(!settings.features || settings.concept_encoder) && (
        <ExactArithmetic exact={settings.exact} onChange={onChange} />
      )}
      {trains && (
        <>
          <Checkbox
            label="Quick training"
            description="Train one setting of the model instead of choosing among nine."
            checked={settings.quick}
            onChange={(event) => onChange({ quick: event.currentTarget.checked })}
          />
          <Checkbox
            label="Sample patches while training"
            description={`Each step sees ${number(settings.patches_per_step ?? PATCHES_PER_STEP)} of a patient's patches, drawn afresh. Faster on large slides. Predictions and maps still use them all.`}
            checked={!!settings.patches_per_step}
            onChange={(event) => onChange({ patches_per_step: event.currentTarget.checked ? PATCHES_PER_STEP : null })}
          />
          <Checkbox
            label="Gated attention"
            description="Weigh patches with a second, gating layer, as CLAM does."
            checked={settings.gated}
            onChange={(event) => onChange({ gated: event.currentTarget.checked })}
          />
          {(encoder?.reads_text || settings.text_only) && (
            <Checkbox
              label="Text-only model"
              description="The model sees only how much each patch resembles each term. If it does as well, the terms hold what matters."
              checked={settings.text_only}
              onChange={(event) => onChange({ text_only: event.currentTarget.checked })}
            />
          )}
          {outcomeSet && <SitesApart outcomeSet={outcomeSet} settings={settings} onChange={onChange} />}
        </>
      )}
      <Checkbox
        label="One slide for each patient"
        description="Draw one at random, instead of pooling all of a patient's slides."
        checked={settings.one_slide_each}
        onChange={(event) => onChange({ one_slide_each: event.currentTarget.checked })}
      />
      {conceptEncoder?.reads_text && <Lines list="templates" lists={settings} onChange={onChange} />}
    </AdvancedPanel>
  );
}
