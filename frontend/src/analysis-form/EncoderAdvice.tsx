import { Button, Checkbox } from "@mantine/core";
import type { Schemas } from "../api/client";
import { Callout } from "../components/Callout";
import { encoderNamed, type Encoder } from "../models/encoders";
import { ModelsLink } from "../models/ModelsLink";
import { useMe } from "../session/me";
import type { Slide } from "../slides/statuses";
import { duration, number } from "../wording";
import { embeddingSeconds } from "./embeddingTime";
import type { SettingsProps } from "./settings";

const FIRST_LOOK_PATCHES = 256;

type Props = SettingsProps & { encoders: Schemas["Encoders"]; slides: Slide[] };

/** It only offers. The encoder is never changed for the user. */
export function EncoderAdvice({ encoders, slides, settings, onChange }: Props) {
  const chosen = encoderNamed(encoders.encoders, settings.encoder);
  const lighter = encoderNamed(encoders.encoders, encoders.recommended);
  const noGpu = encoders.device !== null && !encoders.has_gpu;
  const sample = settings.first_look ?? FIRST_LOOK_PATCHES;
  const [whole, first] = [Infinity, sample].map((most) => chosen && embeddingSeconds(chosen, settings, slides, most));
  const instead = whole && first && duration(first) !== duration(whole) ? `, instead of ${duration(whole)}` : "";
  return (
    <>
      <NotHere encoder={chosen} />
      {noGpu && lighter && !settings.model && (
        <Callout
          kind="note"
          action={
            lighter !== chosen && (
              <Button size="xs" variant="default" onClick={() => onChange({ encoder: lighter.name })}>
                Use {lighter.title}
              </Button>
            )
          }
        >
          This machine has no GPU, so {lighter.title} is recommended. It is lighter than the default, and reads text.
        </Callout>
      )}
      {(noGpu || settings.first_look) && (
        <Checkbox
          label={first ? `Take a first look: ${duration(first)}${instead}` : "Take a first look"}
          description={`The whole analysis, on up to ${number(sample)} evenly spread patches of each slide. It can be completed later without redoing any.`}
          checked={settings.first_look !== null}
          onChange={(event) => onChange({ first_look: event.currentTarget.checked ? sample : null })}
        />
      )}
    </>
  );
}

export function NotHere({ encoder }: { encoder?: Encoder }) {
  const { is_admin } = useMe();
  if (!encoder || encoder.installed) return null;
  return (
    <Callout kind="warning" title={`${encoder.title} is not on this machine.`}>
      {encoder.gated && "It is gated, so it needs a Hugging Face token. "}
      Download it{is_admin && ", or give its folder,"} on <ModelsLink view="encoders">the Models screen</ModelsLink>.
    </Callout>
  );
}
