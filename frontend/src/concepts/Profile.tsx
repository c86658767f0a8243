import { Select } from "@mantine/core";
import type { Schemas } from "../api/client";
import { useQueryParams } from "../app/address";
import { Chart } from "../charts/Chart";
import { Boundary } from "../components/Boundary";
import { Hint, Section } from "../components/Section";
import classes from "../dashboard/Dashboard.module.css";
import { slideIdOf } from "../dashboard/patientColumns";
import { namesOf, type Shown } from "../dashboard/shown";
import { useMay } from "../sharing/roles";
import { ConceptDetail, TriedActions } from "./ConceptDetail";

interface Props extends Shown {
  chart: Schemas["Chart"];
  concepts: Schemas["ConceptResult"][];
}

/** A profile, and beside it the chosen concept: at first the one that the model follows most closely. */
export function Profile({ chart, concepts, ...shown }: Props) {
  const [{ concept: wanted = "" }, change] = useQueryParams<"concept">();
  const mayEdit = useMay("editor");
  const names = namesOf(concepts);
  const strengths = concepts.map(({ association }) => Math.abs(association.r ?? 0));
  const position = names.includes(wanted) ? names.indexOf(wanted) : strengths.indexOf(Math.max(...strengths));
  const [name, concept] = [names[position]!, concepts[position]!];
  const leadsTo = shown.results.patients.some(slideIdOf) ? "its tissue" : "its details";
  return (
    <>
      <Section title={chart.title} hint={`${chart.how_to_read} Click a bar to see ${leadsTo}.`}>
        <Chart chart={chart} selectedRow={position} onPick={(picked) => change({ concept: names[picked] })} />
      </Section>
      <Section
        title={name}
        aria-label="Chosen concept"
        hint={concept.description}
        className={classes.concept}
        actions={
          <Select
            aria-label="Concept"
            size="xs"
            w={200}
            flex="none"
            data={names}
            value={name}
            onChange={(concept) => change({ concept })}
          />
        }
      >
        <Hint>{concept.facts.join(" ")}</Hint>
        {concept.tried_id && mayEdit && (
          <TriedActions
            {...shown}
            id={concept.tried_id}
            onGone={() => change({ concept: names.find((other) => other !== name) }, true)}
          />
        )}
        <Boundary key={name} height={600}>
          <ConceptDetail {...shown} name={name} />
        </Boundary>
      </Section>
    </>
  );
}
