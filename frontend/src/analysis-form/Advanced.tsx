import { Accordion, Checkbox, Group, NumberInput, Stack } from "@mantine/core";
import type { Schemas } from "../api/client";
import { number } from "../wording";
import { Templates } from "./lines";
import type { SettingsProps } from "./settings";

/** A number field gives a string while it is empty or half typed. */
const orNull = (typed: number | string) => Number(typed) || null;

export function Advanced({ encoder, settings, onChange }: SettingsProps & { encoder?: Schemas["EncoderOut"] }) {
  const field = { allowNegative: false, hideControls: true };
  return (
    <Accordion variant="contained" styles={{ item: { background: "white" }, label: { fontWeight: 600 } }}>
      <Accordion.Item value="advanced">
        <Accordion.Control>Advanced</Accordion.Control>
        <Accordion.Panel>
          <Stack>
            <Group grow>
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
              <NumberInput
                {...field}
                label="Random seed"
                placeholder="0"
                allowDecimal={false}
                defaultValue={settings.seed}
                onChange={(typed) => onChange({ seed: Number(typed) })}
              />
            </Group>
            <Checkbox
              label="Quick training"
              description="Train one setting of the model instead of choosing among nine."
              checked={settings.quick}
              onChange={(event) => onChange({ quick: event.currentTarget.checked })}
            />
            <Checkbox
              label="One slide for each patient"
              description="Draw one at random, instead of pooling all of a patient's slides."
              checked={settings.one_slide_each}
              onChange={(event) => onChange({ one_slide_each: event.currentTarget.checked })}
            />
            {encoder?.reads_text && <Templates settings={settings} onChange={onChange} />}
          </Stack>
        </Accordion.Panel>
      </Accordion.Item>
    </Accordion>
  );
}
