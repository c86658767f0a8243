import { Card, Select, Stack, Table } from "@mantine/core";
import { IconChartDots } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { useNavigate } from "react-router";
import type { Schemas } from "../api/client";
import { useQueryParams } from "../app/address";
import { cohortLinks } from "../app/links";
import { Panel, Panels } from "../charts/Panels";
import { Callout } from "../components/Callout";
import { Notice } from "../components/Notice";
import { Hint, Section } from "../components/Section";
import { Views } from "../components/Views";
import { DASHED, NO_PATCHES } from "../concepts/ConceptGallery";
import { PatchImage } from "../concepts/PatchImage";
import { Members } from "./Members";

type Arm = Schemas["Arm"];

export function StudyResults({ study, results }: { study: Schemas["StudyOut"]; results: Schemas["StudyResultsOut"] }) {
  const navigate = useNavigate();
  const [{ model }, change] = useQueryParams<"model">();
  const arm = results.arms.find(({ name }) => name === model) ?? results.arms[0];

  function ofArm(content: (arm: Arm) => ReactNode) {
    if (!arm)
      return <Empty title="No analysis has concepts" text="They need an encoder that reads text, or example images." />;
    const names = results.arms.map(({ name }) => name);
    return (
      <Stack>
        {names.length > 1 && (
          <Select label="Model" w={420} data={names} value={arm.name} onChange={(model) => change({ model })} />
        )}
        {content(arm)}
      </Stack>
    );
  }

  function openCell([column, concept]: [number, string]) {
    const { cohort_id, analysis_id } = arm!.columns[column]!;
    void navigate(cohortLinks(cohort_id).analysis(analysis_id, concept));
  }

  const comparisons = results.comparisons.length ? (
    <Panels panels={results.comparisons} />
  ) : (
    <Empty title="Nothing to compare yet" text="It takes two models with concepts in one cohort." />
  );
  const views = {
    concepts: {
      label: "Concepts by cohort",
      content: ofArm(({ heatmap }) => <Panel panel={heatmap} onPick={openCell} />),
    },
    gallery: { label: "Example patches", content: ofArm((arm) => <Patches arm={arm} />) },
    attention: { label: "What attention adds", content: ofArm(({ ablation }) => <Panels panels={ablation} />) },
    encoders: { label: "Models compared", content: comparisons },
    analyses: {
      label: "Analyses",
      content: (
        <Card>
          <Members members={study.members} />
        </Card>
      ),
    },
  };
  return (
    <>
      {results.warnings.map((warning) => (
        <Callout key={warning} kind="warning">
          {warning}
        </Callout>
      ))}
      <Panel panel={results.performance} />
      <Views views={views} initial="concepts" />
    </>
  );
}

function Patches({ arm: { gallery, columns, heatmap } }: { arm: Arm }) {
  const body = gallery.map(({ concept, patches }) => [
    concept,
    ...columns.map(({ cohort_id, analysis_id: analysis }, i) => {
      const patch = patches[i];
      return (
        patch && (
          <PatchImage
            key={i}
            patch={patch}
            to={cohortLinks(cohort_id).viewer(patch.slide_id, { analysis, concept, patch })}
          />
        )
      );
    }),
  ]);
  return (
    <Section
      title="Example patches"
      hint={`For each concept and cohort, a patch with a high score and high attention. ${DASHED} Click one to see its slide.`}
    >
      <Callout kind="warning">{heatmap.caveat}</Callout>
      {body.length ? (
        <Table
          layout="fixed"
          maw={170 * (columns.length + 1)}
          data={{ head: ["Concept", ...columns.map(({ label }) => label)], body }}
        />
      ) : (
        <Hint>{NO_PATCHES}</Hint>
      )}
    </Section>
  );
}

function Empty(props: { title: string; text: string }) {
  return (
    <Card>
      <Notice icon={IconChartDots} {...props} />
    </Card>
  );
}
