import { Badge, Button, Group, Radio, SimpleGrid, Stack, Text } from "@mantine/core";
import { useState } from "react";
import type { Schemas } from "../api/client";
import { mppAt } from "../slides/scale";
import type { Slide } from "../slides/statuses";
import { bytes, count, duration } from "../wording";
import classes from "./EncoderCards.module.css";
import type { Settings, SettingsProps } from "./settings";

type Encoder = Schemas["EncoderOut"];

export function EncoderCards({
  encoders,
  slides,
  settings,
  onChange,
}: SettingsProps & { encoders: Schemas["Encoders"]; slides: Slide[] }) {
  const tissueMm2 = slides.reduce((sum, slide) => sum + (slide.tissue_mm2 ?? 0), 0);
  // A long list would bury the rest of the form, so it opens with those that are at hand.
  const [initial] = useState(settings.encoder);
  const [showsAll, setShowsAll] = useState(false);
  const isAtHand = ({ name, installed }: Encoder) => installed || name === encoders.default || name === initial;
  const atHand = encoders.encoders.filter(isAtHand);
  const others = encoders.encoders.filter((encoder) => !isAtHand(encoder));
  return (
    <Radio.Group aria-label="Encoder" value={settings.encoder} onChange={(encoder) => onChange({ encoder })}>
      <SimpleGrid cols={2} spacing="sm">
        {[...atHand, ...(showsAll ? others : [])].map((encoder) => (
          <Radio.Card key={encoder.name} value={encoder.name} className={classes.card}>
            <Radio.Indicator mt={2} />
            <Stack gap={6} miw={0}>
              <Text fw={600}>{encoder.title}</Text>
              <Group gap={6}>
                <Badge color={encoder.reads_text ? "sage" : "gray.7"}>
                  {encoder.reads_text ? "Reads text" : "Images only"}
                </Badge>
                {encoder.trained_on_histology === false && <Badge color="orange">Not trained on histology</Badge>}
              </Group>
              <Text size="xs" c="dimmed">
                {speed(encoder, settings, tissueMm2)}
                <br />
                {availability(encoder)} · {encoder.licence ? `Licence: ${encoder.licence}` : "Licence not stated"}
              </Text>
            </Stack>
          </Radio.Card>
        ))}
      </SimpleGrid>
      {!showsAll && others.length > 0 && (
        <Button variant="subtle" size="xs" mt="xs" onClick={() => setShowsAll(true)}>
          Show {count(others.length, "more encoder")} to download
        </Button>
      )}
    </Radio.Group>
  );
}

function availability({ installed, download_mb }: Encoder): string {
  if (installed) return "Installed";
  return download_mb ? `${bytes(download_mb * 1e6)} to download` : "Not installed";
}

function speed(encoder: Encoder, settings: Settings, tissueMm2: number): string {
  if (!encoder.patches_per_second) return "Its speed on this machine is not known yet";
  const sideUm = (settings.patch_px ?? encoder.patch_px) * mppAt(settings.magnification ?? encoder.magnification);
  const patches = tissueMm2 / (sideUm / 1000) ** 2;
  return `This cohort takes ${duration(patches / encoder.patches_per_second)} on this machine`;
}
