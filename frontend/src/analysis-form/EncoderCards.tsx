import { Button, Radio, SimpleGrid, Stack, Text } from "@mantine/core";
import { useState } from "react";
import type { Schemas } from "../api/client";
import { EncoderBadges } from "../models/EncoderBadges";
import type { Encoder } from "../models/encoders";
import type { Slide } from "../slides/statuses";
import { bytes, count, duration } from "../wording";
import { embeddingSeconds } from "./embeddingTime";
import classes from "./EncoderCards.module.css";
import type { SettingsProps } from "./settings";

export function EncoderCards({
  encoders,
  slides,
  settings,
  onChange,
}: SettingsProps & { encoders: Schemas["Encoders"]; slides: Slide[] }) {
  // A long list would bury the rest of the form, so it opens with those that are at hand.
  const [initial] = useState(settings.encoder);
  const [showsAll, setShowsAll] = useState(false);
  const isAtHand = ({ name, installed }: Encoder) =>
    installed ||
    [encoders.default, encoders.recommended, initial].includes(name) ||
    (!showsAll && name === settings.encoder);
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
              <EncoderBadges encoder={encoder} />
              <Text size="xs" c="dimmed">
                {speed(embeddingSeconds(encoder, settings, slides))}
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

const speed = (seconds: number | null) =>
  seconds === null
    ? "How long it takes here is not known yet"
    : `This cohort takes ${duration(seconds)} on this machine`;
