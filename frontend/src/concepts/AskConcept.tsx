import { Button, Card, CloseButton, Group, Loader, Stack, Text, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import type { Schemas } from "../api/client";
import { Callout } from "../components/Callout";
import { Form } from "../components/Form";
import { Hint } from "../components/Section";
import type { Shown } from "../dashboard/shown";
import { slideIdOf } from "../dashboard/patientColumns";
import { useDraft } from "../marking/draft";
import { discardTry, tryConcept } from "./actions";

/** A new concept, by a term or by patches. `onConcept` gets its name. */
export function AskConcept({ analysis, results, onConcept }: Shown & { onConcept: (name: string) => void }) {
  const { draft, begin } = useDraft(analysis.id);
  const [term, setTerm] = useInputState("");
  // Said as soon as it is known, while the charts are still being read again.
  const [latest, setLatest] = useState<Schemas["ConceptResult"] | null>(null);
  const trying = useMutation({
    async mutationFn(name: string) {
      const tried = await tryConcept(analysis.id, { name });
      setLatest(tried.concept);
      return tried.name;
    },
    meta: { showsOwnError: true },
  });
  const discarding = useMutation({ mutationFn: (id: string) => discardTry(analysis.id, id) });
  const hasSlides = results.patients.some(slideIdOf);
  if (!results.reads_text && !hasSlides) return null;

  function ask() {
    const known = results.concepts.find((one) => one.association.concept.toLowerCase() === term.trim().toLowerCase());
    setLatest(known ?? null);
    setTerm("");
    if (known) onConcept(known.association.concept);
    else trying.mutate(term, { onSuccess: onConcept, onError: () => setTerm(term) });
  }

  return (
    <Card component="section" aria-label="Try a concept" py="sm">
      <Stack gap="xs">
        <Form onSubmit={ask}>
          <Group wrap="nowrap" gap="xs">
            {results.reads_text ? (
              <>
                <TextInput
                  aria-label="A term to try"
                  placeholder="Try any term, such as sarcomatoid change"
                  maxLength={120}
                  flex={1}
                  value={term}
                  onChange={setTerm}
                />
                <Button type="submit" disabled={!term.trim()} loading={trying.isPending}>
                  Try it
                </Button>
              </>
            ) : (
              <Text size="sm" flex={1}>
                Any tissue that you can point to can be a concept. Nothing is trained again.
              </Text>
            )}
            {hasSlides && (
              <Button variant="default" disabled={Boolean(draft)} onClick={() => begin()}>
                Mark example patches
              </Button>
            )}
          </Group>
        </Form>
        {latest &&
          (trying.isPending ||
            results.concepts.some((one) => one.association.concept === latest.association.concept)) && (
            <Text role="status" size="sm">
              <b>{latest.association.concept}:</b> {latest.description}. {results.profile_caveat}
            </Text>
          )}
        <Callout kind="problem">{trying.error?.message}</Callout>
        {results.tries.map(({ id, name, state, problem }) =>
          state === "waiting" ? (
            <Group key={id} gap="xs">
              <Loader size={14} />
              <Hint>Reading “{name}”. The first term takes longer, while the encoder loads.</Hint>
            </Group>
          ) : (
            <Callout
              key={id}
              kind="problem"
              title={`“${name}” cannot be scored.`}
              action={<CloseButton aria-label={`Remove ${name}`} onClick={() => discarding.mutate(id)} />}
            >
              {problem}
            </Callout>
          ),
        )}
      </Stack>
    </Card>
  );
}
