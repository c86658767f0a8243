import { Checkbox, Select } from "@mantine/core";
import { useSuspenseQuery } from "@tanstack/react-query";
import { modelsQuery } from "../api/queries";
import { Callout } from "../components/Callout";
import { encoderNamed, type Encoder } from "../models/encoders";
import { ModelsLink } from "../models/ModelsLink";
import { predicts, type Model } from "../models/trained";
import type { SettingsProps } from "./settings";

export function FrozenModel({ encoders, settings, onChange }: SettingsProps & { encoders: Encoder[] }) {
  const { data: models } = useSuspenseQuery(modelsQuery);
  const model = models.find(({ id }) => id === settings.model);

  function choose({ id, encoder, patch_px = null, magnification = null }: Model) {
    const known = encoderNamed(encoders, encoder);
    onChange({ model: id, explained_class: null, patch_px, magnification, ...(known && { encoder: known.name }) });
  }

  return (
    <>
      <Select
        label="Trained model"
        description={
          <>
            It is applied unchanged. Add one on <ModelsLink view="trained">the Models screen</ModelsLink>, or keep that
            of a finished analysis.
          </>
        }
        placeholder={
          settings.model ? "One that is not among yours" : models.length ? "Choose a model" : "There are none yet"
        }
        data={models.map(({ id, name, status }) => ({
          value: id,
          label: status === "ok" ? name : `${name} (not ready)`,
          disabled: status !== "ok",
        }))}
        value={settings.model}
        onChange={(id) => choose(models.find((each) => each.id === id)!)}
      />
      <Callout kind="note">
        {model &&
          `${predicts(model)}. ${
            model.encoder
              ? `It needs features of ${encoderNamed(encoders, model.encoder)?.title ?? `${model.encoder}, which is not among the encoders here`}.`
              : "It does not record its encoder. Choose the features that it was trained on, since others give plausible nonsense."
          }`}
      </Callout>
      {model?.trained_here && (
        <Checkbox
          label="The same id means the same patient as in training"
          description="Such patients are flagged, and do not count in testing the model. Untick it if this cohort only happens to reuse ids."
          checked={settings.same_ids_as_training}
          onChange={(event) => onChange({ same_ids_as_training: event.currentTarget.checked })}
        />
      )}
    </>
  );
}
