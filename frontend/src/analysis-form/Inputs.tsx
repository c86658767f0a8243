import { Anchor, SegmentedControl, Select } from "@mantine/core";
import { Link } from "react-router";
import type { Schemas } from "../api/client";
import { useCohort } from "../cohort/useCohort";
import { Section } from "../components/Section";
import { tallyFiles, type FeatureSet } from "../features/sets";
import type { Slide } from "../slides/statuses";
import { count } from "../wording";
import { EncoderAdvice } from "./EncoderAdvice";
import { EncoderCards } from "./EncoderCards";
import type { SettingsProps } from "./settings";

const SOURCES = [
  { value: "slides", label: "Slides, with an encoder" },
  { value: "features", label: "Imported features" },
];

type Props = SettingsProps & { encoders: Schemas["Encoders"]; slides: Slide[]; featureSets: FeatureSet[] };

export function Inputs({ featureSets, ...props }: Props) {
  const { settings, onChange } = props;
  const { links } = useCohort();
  // What was left out is known by the id of a slide or of a file, so it does not carry over.
  const read = (features: string | null) => onChange({ features, slides_left_out: [] });
  return (
    <Section
      title={featureSets.length ? "What the model reads" : "Encoder"}
      hint={
        settings.features
          ? "These features were made elsewhere, so no slide is read for the model."
          : "An encoder turns each patch of tissue into numbers. One that reads text can look for any term."
      }
    >
      {featureSets.length > 0 && (
        <SegmentedControl
          aria-label="Source"
          data={SOURCES}
          value={settings.features ? "features" : "slides"}
          onChange={(source) => read(source === "features" ? featureSets.at(-1)!.id : null)}
        />
      )}
      {settings.features ? (
        <Select
          label="Features"
          data={featureSets.map((set) => ({
            value: set.id,
            label: `${set.name} (${count(tallyFiles([set]).ok, "file")})`,
          }))}
          value={settings.features}
          onChange={read}
        />
      ) : (
        <>
          <EncoderCards {...props} />
          <EncoderAdvice {...props} />
          <Anchor component={Link} to={`${links.slides}?layout=masks`} target="_blank" size="sm" w="fit-content">
            Look over the tissue that was found, in a new tab
          </Anchor>
        </>
      )}
    </Section>
  );
}
