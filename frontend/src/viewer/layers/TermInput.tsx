import { Loader, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { Form } from "../../components/Form";
import { tryConcept } from "../../concepts/actions";
import { namesOf } from "../../dashboard/shown";
import type { Model } from "../context";

/** A new term is a try like any other: it joins the profile, and counts in the correction of the others. */
export function TermInput({
  model: { analysis, results },
  onConcept,
}: {
  model: Model;
  onConcept: (name: string) => void;
}) {
  const [term, setTerm] = useInputState("");
  const trying = useMutation({
    mutationFn: (name: string) => tryConcept(analysis.id, { name }),
    meta: { showsOwnError: true },
  });
  const tried = results.tries.find(({ id }) => id === trying.data?.id);

  function paint() {
    const known = namesOf([...results.concepts, ...results.artefacts]).find(
      (name) => name.toLowerCase() === term.trim().toLowerCase(),
    );
    if (known) onConcept(known);
    else if (term.trim())
      trying.mutate(term, { onSuccess: ({ name }) => onConcept(name), onError: () => setTerm(term) });
    setTerm("");
  }

  return (
    <Form onSubmit={paint}>
      <TextInput
        aria-label="A term to map"
        placeholder="Or type any term, then Enter"
        maxLength={120}
        value={term}
        onChange={setTerm}
        error={trying.error?.message ?? tried?.problem}
        rightSection={
          (trying.isPending || tried?.state === "waiting") && <Loader size={14} aria-label="Reading the term" />
        }
      />
    </Form>
  );
}
