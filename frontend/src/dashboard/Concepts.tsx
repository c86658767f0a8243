import { Anchor, Image, Select, SimpleGrid, Text, Title } from "@mantine/core";
import { useSuspenseQuery } from "@tanstack/react-query";
import { Link, useNavigate } from "react-router";
import type { Schemas } from "../api/client";
import { conceptDetailQuery } from "../api/queries";
import { useQueryParams } from "../app/address";
import { Chart } from "../charts/Chart";
import { useCohort } from "../cohort/useCohort";
import { Boundary } from "../components/Boundary";
import { Callout } from "../components/Callout";
import { Hint, Section } from "../components/Section";
import classes from "./Dashboard.module.css";
import { conceptNames, FROM_EXAMPLES } from "./naming";
import { slideIdOf } from "./patientColumns";

interface Props {
  analysis: Schemas["AnalysisOut"];
  results: Schemas["ResultsOut"];
}

/** The profile, and beside it the chosen concept: at first the one that the model follows most closely. */
export function Concepts({ analysis, results, profile }: Props & { profile: Schemas["Chart"] }) {
  const [{ concept }, change] = useQueryParams<"concept">();
  const names = conceptNames(results);
  const strengths = results.concepts.map(({ association }) => Math.abs(association.r ?? 0));
  const position =
    concept && names.includes(concept) ? names.indexOf(concept) : strengths.indexOf(Math.max(...strengths));
  const { association, description } = results.concepts[position]!;
  return (
    <>
      <Section
        title={profile.title}
        hint={`${profile.how_to_read} Click a bar to see ${results.patients.some(slideIdOf) ? "its tissue" : "its details"}.`}
      >
        <Callout kind="warning">{results.profile_caveat}</Callout>
        <Chart chart={profile} selectedRow={position} onPick={(picked) => change({ concept: names[picked] })} />
      </Section>
      <Section
        title={association.concept}
        aria-label="Chosen concept"
        hint={description}
        className={classes.concept}
        actions={
          <Select
            aria-label="Concept"
            size="xs"
            w={200}
            flex="none"
            data={names}
            value={association.concept}
            onChange={(concept) => change({ concept })}
          />
        }
      >
        <Callout kind="warning">{results.profile_caveat}</Callout>
        <Boundary height={600}>
          <ConceptDetail analysis={analysis} results={results} position={position} />
        </Boundary>
      </Section>
    </>
  );
}

function ConceptDetail({ analysis, results, position }: Props & { position: number }) {
  const { links } = useCohort();
  const navigate = useNavigate();
  const {
    gallery,
    scatter_chart: scatter,
    association,
    source,
  } = useSuspenseQuery(conceptDetailQuery(analysis, position)).data;
  const shown = { analysis: analysis.id, concept: association.concept };
  const hasSlides = results.patients.some(slideIdOf);

  function openPatient(patient: number) {
    const slideId = slideIdOf(results.patients[patient]);
    if (slideId) void navigate(links.viewer(slideId, shown));
  }

  return (
    <>
      <SimpleGrid cols={gallery.length > 8 ? 6 : 4} spacing="xs" verticalSpacing={6}>
        {gallery.map((patch) => (
          <Anchor
            key={patch.image_url}
            component={Link}
            to={links.viewer(patch.slide_id, { ...shown, patch })}
            className={classes.patch}
            aria-label={`Patch from ${patch.patient}`}
          >
            <Image src={patch.image_url} alt="" radius="sm" bg="gray.1" style={{ aspectRatio: 1 }} />
            <Text size="xs" c="dimmed" mt={2} truncate>
              {patch.patient}
            </Text>
          </Anchor>
        ))}
      </SimpleGrid>
      <Hint>
        {gallery.length
          ? "Of the patches that the model attends to most, those that score highest, each from another patient. Click one to see it on its slide."
          : "There are no patches to show. They need the slides, and features with coordinates."}{" "}
        {source === "examples" && FROM_EXAMPLES}
      </Hint>
      <Title order={3} mt="xs">
        Against the prediction
      </Title>
      <Hint>
        {scatter.how_to_read} {hasSlides && "Click a point to open its slide."}
      </Hint>
      <Chart chart={scatter} onPick={hasSlides ? openPatient : undefined} />
    </>
  );
}
