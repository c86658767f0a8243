import { Button, Card, Group, Select, Stack, Table } from "@mantine/core";
import { IconChartBar } from "@tabler/icons-react";
import { useQuery, useSuspenseQuery } from "@tanstack/react-query";
import { Link, useNavigate } from "react-router";
import { analysesQuery } from "../api/queries";
import { useQueryParams } from "../app/address";
import { Loading } from "../components/Boundary";
import { Callout } from "../components/Callout";
import { Notice } from "../components/Notice";
import { Paged } from "../components/Paged";
import { Section } from "../components/Section";
import { count } from "../wording";
import { useMorphometry } from "./links";
import { Pairs } from "./Pairs";
import { NoFeaturesYet, signed, smallP } from "./parts";
import { joinQuery } from "./queries";
import { PickRow, Rows } from "./rows";
import { MEASURED, useStanding } from "./standing";

const PURPOSE = "If a model is said to rely on scarring, its scores should go with the sclerosis that was measured.";

export function JoinView() {
  const { cohort, cohortLinks } = useMorphometry();
  const { sources } = useStanding();
  const finished = useSuspenseQuery(analysesQuery(cohort.id)).data.filter(({ result_key }) => result_key);
  const [params, change] = useQueryParams<"analysis" | "table" | "score" | "feature">();
  const analysis = finished.find(({ id }) => id === params.analysis) ?? finished.at(-1);
  const source = sources.find(({ value }) => value === params.table) ?? sources[0];
  if (!source) return <NoFeaturesYet text={PURPOSE} />;
  if (!analysis) {
    return (
      <Card>
        <Notice icon={IconChartBar} title="No finished analysis to check" text={PURPOSE}>
          <Button component={Link} to={cohortLinks.analyses}>
            Go to the analyses
          </Button>
        </Notice>
      </Card>
    );
  }
  return (
    <Stack>
      <Group>
        <Select
          label="Analysis"
          w={320}
          data={finished.map(({ id, name }) => ({ value: id, label: name }))}
          value={analysis.id}
          onChange={(analysis) => change({ analysis, score: null })}
        />
        <Select
          label="Handcrafted features"
          data={sources}
          value={source.value}
          onChange={(table) => change({ table })}
        />
      </Group>
      <Callout kind="warning">{analysis.out_of_date && "This analysis is out of date."}</Callout>
      <Joined key={analysis.id} analysisId={analysis.id} table={source.value === MEASURED ? undefined : source.value} />
    </Stack>
  );
}

function Joined({ analysisId, table }: { analysisId: string; table?: string }) {
  const { cohortLinks } = useMorphometry();
  const navigate = useNavigate();
  const [params, change] = useQueryParams<"score" | "feature">();
  const score = Number(params.score) || 0;
  const { data: joined, error } = useQuery(joinQuery(analysisId, { score, feature: params.feature, table }));
  if (error) return <Callout kind="problem">{error.message}</Callout>;
  if (!joined) return <Loading height={300} />;
  return (
    <>
      <Callout kind="warning">{joined.caveat}</Callout>
      <Section
        title="What the model's scores go with"
        hint={`${PURPOSE} These are rank correlations over ${count(joined.patients, "patient")}. Click a row for all its features.`}
      >
        <Paged items={joined.scores.map((one, position) => ({ ...one, position }))} size={8}>
          {(shown) => (
            <Rows headings={{ "Prediction or concept": 320, "Goes most with": null, r: 64, q: 80 }}>
              {shown.map(({ title, strongest, position }) => (
                <PickRow
                  key={position}
                  label={title}
                  chosen={position === score}
                  onPick={() => change({ score: String(position) })}
                >
                  <Table.Td>{strongest?.title}</Table.Td>
                  <Table.Td>{strongest && signed(strongest.r)}</Table.Td>
                  <Table.Td>{strongest && smallP(strongest.q)}</Table.Td>
                </PickRow>
              ))}
            </Rows>
          )}
        </Paged>
      </Section>
      <Section title={`${joined.scores[score]?.title} against each feature`}>
        <Pairs
          detail={joined.detail}
          onFeature={(feature) => change({ feature })}
          onSlide={(slideId) => void navigate(cohortLinks.viewer(slideId))}
        />
      </Section>
    </>
  );
}
