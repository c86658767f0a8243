import { Checkbox, Group, MultiSelect, NumberInput, Radio, Stack } from "@mantine/core";
import { useSuspenseQueries } from "@tanstack/react-query";
import { ExactArithmetic } from "../../analysis-form/ExactArithmetic";
import type { Schemas } from "../../api/client";
import { encodersQuery, featureSetsQuery, slidesQuery } from "../../api/queries";
import { AdvancedPanel } from "../../components/AdvancedPanel";
import { Hint, Section } from "../../components/Section";
import { ModelsLink } from "../../models/ModelsLink";
import { duration } from "../../wording";
import { useMorphometry } from "../links";

type Settings = Schemas["FusionSettings"];
type Choice = Schemas["EmbeddingChoice"];

interface Props {
  settings: Settings;
  onChange: (changes: Settings) => void;
}

const FIRST_LOOK_TILES = 256;
const MPP_AT_1X = 10;

const asValue = ({ encoder, features, slide_encoder }: Choice) =>
  JSON.stringify({ encoder: encoder ?? null, features: features ?? null, slide_encoder: slide_encoder ?? false });

/** The mean of the tiles and, for Prov-GigaPath, also its slide encoder. */
const optionsFor = (label: string, choice: Choice, encoder: string | null) => [
  { value: asValue(choice), label },
  ...(encoder === "gigapath"
    ? [{ value: asValue({ ...choice, slide_encoder: true }), label: `${label}, slide encoder` }]
    : []),
];

export function EmbeddingFields({ settings, onChange }: Props) {
  const { cohort } = useMorphometry();
  const [{ data: machine }, { data: featureSets }, { data: slides }] = useSuspenseQueries({
    queries: [encodersQuery, featureSetsQuery(cohort.id), slidesQuery(cohort.id)],
  });
  const encoders = (here: boolean) =>
    machine.encoders
      .filter(({ installed }) => installed === here)
      .flatMap(({ name, title }) => optionsFor(title, { encoder: name }, name));
  const imported = featureSets.flatMap((set) => optionsFor(set.name, { features: set.id }, set.resolved_encoder));
  const embedding = machine.encoders.filter(({ name }) => settings.embeddings?.some(({ encoder }) => encoder === name));
  const seconds = embedding.reduce((sum, { patch_px, magnification, patches_per_second }) => {
    const side_mm = ((settings.patch_px ?? patch_px) * MPP_AT_1X) / (settings.magnification ?? magnification) / 1000;
    const tiles = slides.map(({ tissue_mm2 }) =>
      Math.min((tissue_mm2 ?? 0) / side_mm ** 2, settings.first_look ?? Infinity),
    );
    return sum + tiles.reduce((all, own) => all + own, 0) / (patches_per_second ?? NaN);
  }, 0);

  return (
    <>
      <Section
        title="Embeddings to explain"
        hint="Each gives a patient one list of numbers, its dimensions: the mean over their tiles, unless it is a slide encoder."
      >
        <MultiSelect
          aria-label="Embeddings"
          placeholder="Add an encoder"
          maxValues={8}
          maxDropdownHeight={320}
          data={[
            { group: "Imported features", items: imported },
            { group: "On this machine", items: encoders(true) },
            { group: "To download", items: encoders(false) },
          ]}
          value={settings.embeddings?.map(asValue)}
          onChange={(values) => onChange({ embeddings: values.map((value) => JSON.parse(value) as Choice) })}
        />
        <Hint>
          {seconds > 0 && `Embedding takes ${duration(seconds)} here, less what an analysis has embedded already. `}
          Gated encoders, such as the paper's UNI and Prov-GigaPath, need a token on{" "}
          <ModelsLink view="encoders">the Models screen</ModelsLink>.
        </Hint>
        {embedding.length > 0 && <Tiling settings={settings} onChange={onChange} />}
      </Section>
      <AdvancedPanel>
        <Group grow>
          <NumberInput
            label="Tile size in pixels"
            placeholder="The encoder's own"
            min={32}
            max={2048}
            allowDecimal={false}
            defaultValue={settings.patch_px ?? ""}
            onChange={(value) => onChange({ patch_px: Number(value) || null })}
          />
          <NumberInput
            label="Magnification"
            placeholder="The encoder's own"
            min={1}
            max={100}
            defaultValue={settings.magnification ?? ""}
            onChange={(value) => onChange({ magnification: Number(value) || null })}
          />
          <NumberInput
            label="Seed of the folds"
            min={0}
            allowDecimal={false}
            defaultValue={settings.seed ?? 0}
            onChange={(value) => onChange({ seed: Number(value) })}
          />
        </Group>
      </AdvancedPanel>
    </>
  );
}

function Tiling({ settings: { tiling = "cohort", first_look, exact = false }, onChange }: Props) {
  return (
    <>
      <Radio.Group label="Tiles" value={tiling} onChange={(value) => onChange({ tiling: value as typeof tiling })}>
        <Stack gap="xs" mt={6}>
          <Radio value="cohort" label="As in this cohort's analyses" description="Their features are shared." />
          <Radio
            value="paper"
            label="As in the paper"
            description="Otsu's threshold, keeping tiles that are at most 90% background."
          />
        </Stack>
      </Radio.Group>
      <Checkbox
        label={`Take a first look, at up to ${first_look ?? FIRST_LOOK_TILES} tiles of each slide`}
        checked={Boolean(first_look)}
        onChange={({ currentTarget }) => onChange({ first_look: currentTarget.checked ? FIRST_LOOK_TILES : null })}
      />
      <ExactArithmetic exact={exact} onChange={onChange} />
    </>
  );
}
