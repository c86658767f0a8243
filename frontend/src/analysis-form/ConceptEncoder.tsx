import { Select } from "@mantine/core";
import { encoderNamed, encoderOptions, type Encoder } from "../models/encoders";
import { NotHere } from "./EncoderAdvice";
import type { SettingsProps } from "./settings";

/** `own` made the features that the model reads. It is not known for every imported set. */
export function ConceptEncoder({
  encoders,
  own,
  settings,
  onChange,
}: SettingsProps & { encoders: Encoder[]; own?: Encoder }) {
  const second = encoderNamed(encoders, settings.concept_encoder);
  const group = (group: string, text: boolean) => ({
    group,
    items: encoderOptions(encoders.filter((each) => each.reads_text === text)),
  });
  return (
    <>
      <Select
        label="A second encoder for concepts (optional)"
        description="So that a model on images-only features can be explained in words. It reads the slides once more."
        placeholder={own ? `None: use ${own.title}` : "None"}
        searchable
        clearable
        clearButtonProps={{ "aria-label": "Use no second encoder" }}
        data={[group("Reads text", true), group("Images only", false)]}
        value={settings.concept_encoder}
        onChange={(concept_encoder) => onChange({ concept_encoder })}
      />
      <NotHere encoder={second ?? (settings.features && own?.reads_text ? own : undefined)} />
    </>
  );
}
