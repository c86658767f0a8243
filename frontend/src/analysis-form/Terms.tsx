import type { Schemas } from "../api/client";
import { Callout } from "../components/Callout";
import { DictionaryChoice } from "../dictionaries/DictionaryChoice";
import type { SettingsProps } from "./settings";

export function Terms({ encoder, ...form }: SettingsProps & { encoder?: Schemas["EncoderOut"] }) {
  if (!encoder && form.settings.features) {
    return (
      <Callout kind="note">
        The encoder of these features is not known, so there will be no concepts. Confirm it in the cohort's first step,
        or choose a second encoder.
      </Callout>
    );
  }
  if (encoder && !encoder.reads_text) {
    return <Callout kind="note">{encoder.title} does not read text, so its concepts come from example images.</Callout>;
  }
  return <DictionaryChoice lists={form.settings} onChange={form.onChange} />;
}
