import { TextInput, Title } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { useNavigate } from "react-router";
import type { Schemas } from "../api/client";
import { nearestQuery } from "../api/results";
import { useCohort } from "../cohort/useCohort";
import { Loading } from "../components/Boundary";
import { Callout } from "../components/Callout";
import { ActionDialog } from "../components/dialogs";
import { Hint } from "../components/Section";
import { tryConcept } from "../concepts/actions";
import { Gallery } from "../concepts/Gallery";
import { useDraft, type Draft } from "./draft";

interface Props {
  analysis: Schemas["AnalysisOut"];
  draft: Draft;
  onClose: () => void;
}

/** The marked patches and those nearest them, to refine the concept on before any statistic is seen. */
export function ReviewDialog({ analysis, draft: { name: initial, ...marks }, onClose }: Props) {
  const { links } = useCohort();
  const navigate = useNavigate();
  const { end } = useDraft(analysis.id);
  const [name, setName] = useInputState(initial);
  const marked = marks.examples.length > 0;
  const { data: found, error, isPending } = useQuery({ ...nearestQuery(analysis, marks), enabled: marked });

  async function add() {
    const tried = await tryConcept(analysis.id, { name, marks });
    end();
    await navigate(links.analysis(analysis.id, tried.name));
  }

  const shown = { analysisId: analysis.id, columns: 12, linked: false };
  return (
    <ActionDialog
      title="A concept from patches"
      verb="Add to the profile"
      size="1200px"
      ready={marked && name.trim() !== ""}
      action={add}
      onClose={onClose}
    >
      <TextInput label="What do these patches show?" maxLength={120} value={name} onChange={setName} data-autofocus />
      <Callout kind="problem">{marked ? error?.message : "Mark at least one patch as an example."}</Callout>
      {isPending && marked && <Loading height={400} />}
      {found && (
        <>
          <Gallery {...shown} label="Marked" patches={[...found.examples, ...found.counter_examples]} />
          <div>
            <Title order={3}>The most similar across the cohort</Title>
            <Hint>Press + under those that are right and − under those that are not. The list follows.</Hint>
          </div>
          <Gallery {...shown} label="Similar" patches={found.nearest} />
        </>
      )}
    </ActionDialog>
  );
}
