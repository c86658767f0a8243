/** The two lists of the dictionary, each edited as lines of text. */

import { Anchor, Stack, Textarea } from "@mantine/core";
import { useSuspenseQuery } from "@tanstack/react-query";
import type { Schemas } from "../api/client";
import { dictionaryQuery } from "../api/queries";
import { Callout } from "../components/Callout";
import { count } from "../wording";
import { tidied, type SettingsProps } from "./settings";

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
  return <Lines list="terms" label="Terms" noun="term" hint="One on each line." {...form} />;
}

export function Templates(form: SettingsProps) {
  const { placeholder } = useSuspenseQuery(dictionaryQuery).data;
  const hint = `Each term is put into each of these sentences, in the place of ${placeholder}.`;
  return <Lines list="templates" label="Templates" noun="template" hint={hint} {...form} />;
}

interface Props extends SettingsProps {
  list: "terms" | "templates";
  label: string;
  noun: string;
  hint: string;
}

function Lines({ list, label, noun, hint, settings, onChange }: Props) {
  const standard = useSuspenseQuery(dictionaryQuery).data[list];
  const text = settings[list].join("\n");
  return (
    <Stack gap={4} align="stretch">
      <Textarea
        label={label}
        description={`${count(tidied(settings)[list].length, noun)}. ${hint}`}
        rows={8}
        resize="vertical"
        spellCheck={false}
        value={text}
        onChange={(event) => onChange({ [list]: event.currentTarget.value.split("\n") })}
      />
      {text !== standard.join("\n") && (
        <Anchor component="button" size="xs" w="fit-content" onClick={() => onChange({ [list]: standard })}>
          Restore the standard {count(standard.length, noun)}
        </Anchor>
      )}
    </Stack>
  );
}
