import { Group, Select, Text } from "@mantine/core";
import { useState } from "react";
import type { Schemas } from "../api/client";
import { Paged } from "../components/Paged";
import { Section } from "../components/Section";
import { count } from "../wording";
import type { FieldProps } from "./mapping";

const SHOWN_OPTIONS = 50;

interface Props extends Omit<FieldProps, "table"> {
  /** Without one, the matches that were made can still be undone. */
  preview?: Schemas["OutcomePreview"];
}

export function HandMatches({ mapping: { by_hand }, onChange, preview }: Props) {
  const [corrected, setCorrected] = useState<string[]>([]);
  const unmatched = preview?.unmatched_slides ?? [];
  const matched = preview?.matches.flatMap(({ slides }) => slides) ?? [];
  const patientOf = new Map(by_hand.map(({ slide, patient }) => [slide, patient]));
  const listed = new Set([...corrected, ...[...unmatched, ...patientOf.keys()].sort()]);
  if (!listed.size && !matched.length) return null;

  const match = (slide: string, patient: string | null) =>
    onChange({ by_hand: [...by_hand.filter((one) => one.slide !== slide), ...(patient ? [{ slide, patient }] : [])] });
  return (
    <Section
      title="Match by hand"
      hint={unmatched.length ? `${count(unmatched.length, "slide")} could not be matched.` : undefined}
    >
      {listed.size > 0 && (
        <Paged items={[...listed]} size={6}>
          {(shown) =>
            shown.map((slide) => (
              <Group key={slide} justify="space-between" wrap="nowrap">
                <Text size="sm" style={{ overflowWrap: "anywhere" }}>
                  {slide}
                </Text>
                <Select
                  size="xs"
                  w="45%"
                  flex="none"
                  aria-label={`Patient of ${slide}`}
                  placeholder="Choose a patient"
                  searchable
                  limit={SHOWN_OPTIONS}
                  clearable
                  clearButtonProps={{ "aria-label": `Undo the match of ${slide}` }}
                  data={preview?.patients ?? [...new Set(patientOf.values())]}
                  value={patientOf.get(slide) ?? null}
                  onChange={(patient) => match(slide, patient)}
                />
              </Group>
            ))
          }
        </Paged>
      )}
      {matched.length > 0 && (
        <Select
          size="xs"
          aria-label="Correct a match"
          placeholder="Is a slide with the wrong patient? Choose it here"
          searchable
          limit={SHOWN_OPTIONS}
          data={[...new Set(matched)].filter((slide) => !listed.has(slide))}
          value={null}
          onChange={(slide) => slide && setCorrected([slide, ...corrected])}
        />
      )}
    </Section>
  );
}
