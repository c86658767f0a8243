import { Button, Progress } from "@mantine/core";
import { useSuspenseQuery } from "@tanstack/react-query";
import { Navigate } from "react-router";
import { analysesQuery } from "../api/queries";
import { useCohort } from "../cohort/useCohort";
import { Callout } from "../components/Callout";
import { Page } from "../components/Page";
import { Section } from "../components/Section";
import { percent } from "../wording";
import { Planted } from "./Planted";
import { useOpenExample } from "./useOpenExample";

export function ExampleScreen() {
  const { cohort } = useCohort();
  const opening = useOpenExample();
  if (!cohort.simulation) return <ToAnalysis />;

  const { progress, error } = cohort.simulation;
  const retry = (
    <Button variant="default" loading={opening.isPending} onClick={() => opening.mutate()}>
      Try again
    </Button>
  );
  return (
    <Page title={cohort.name} back={{ to: "/", label: "All cohorts" }}>
      <Planted />
      <Section
        title="Drawing the slides"
        hint="They then go through the same steps as your own would. The analysis starts by itself, and opens here."
        actions={percent(progress)}
      >
        <Progress aria-label="Drawing the slides" value={100 * progress} animated={!error} />
        <Callout kind="problem" action={retry}>
          {error}
        </Callout>
      </Section>
    </Page>
  );
}

function ToAnalysis() {
  const { cohort, links } = useCohort();
  const [first] = useSuspenseQuery(analysesQuery(cohort.id)).data;
  return <Navigate replace to={first ? links.analysis(first.id) : links.root} />;
}
