import { Button, CloseButton, Group, Select, Stack, Text, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useState } from "react";
import { Form } from "../components/Form";
import type { FeatureFile } from "../features/sets";
import type { Slide } from "../slides/statuses";
import type { SettingsProps } from "./settings";

export function SlidesLeftOut({ slides, settings, onChange }: SettingsProps & { slides: (Slide | FeatureFile)[] }) {
  const [slideId, setSlideId] = useState<string | null>(null);
  const [reason, setReason] = useInputState("");
  const leftOut = settings.slides_left_out;
  const nameOf = (id: string) => slides.find((slide) => slide.id === id)?.name ?? "A slide that was removed";
  const remaining = slides.filter(({ id }) => !leftOut.some(({ slide_id }) => slide_id === id));

  function add() {
    if (slideId) onChange({ slides_left_out: [...leftOut, { slide_id: slideId, reason: reason.trim() }] });
    setSlideId(null);
  }

  return (
    <Stack gap="xs">
      <Form onSubmit={add}>
        <Group align="flex-end" wrap="nowrap" gap="xs">
          <Select
            flex={1}
            label="Leave a slide out"
            placeholder="Search by name"
            searchable
            limit={50}
            nothingFoundMessage="No such slide"
            data={remaining.map(({ id, name }) => ({ value: id, label: name }))}
            value={slideId}
            onChange={setSlideId}
          />
          <TextInput
            flex={1}
            label="Reason"
            placeholder="Out of focus"
            maxLength={255}
            value={reason}
            onChange={setReason}
          />
          <Button type="submit" variant="default" disabled={!slideId || !reason.trim()}>
            Leave out
          </Button>
        </Group>
      </Form>
      {leftOut.map((entry) => (
        <Group key={entry.slide_id} justify="space-between" wrap="nowrap" pl="md">
          <Text size="sm" miw={0}>
            <b>{nameOf(entry.slide_id)}</b>: {entry.reason}
          </Text>
          <CloseButton
            aria-label={`Put ${nameOf(entry.slide_id)} back`}
            onClick={() => onChange({ slides_left_out: leftOut.filter((other) => other !== entry) })}
          />
        </Group>
      ))}
    </Stack>
  );
}
