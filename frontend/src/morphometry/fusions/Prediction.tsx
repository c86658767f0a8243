import { Grid, Group, SegmentedControl, SimpleGrid, Stack, Table, Text } from "@mantine/core";
import { useSuspenseQuery } from "@tanstack/react-query";
import { useDeferredValue } from "react";
import type { Schemas } from "../../api/client";
import { useQueryParams } from "../../app/address";
import { Hint, Section } from "../../components/Section";
import { number } from "../../wording";
import { ChartSection, signed } from "../parts";
import { predictionQuery } from "../queries";
import { Rows } from "../rows";
import type { ResultsProps } from "./Explanation";
import { describeEndpoint } from "./OutcomeFields";

type Found = Schemas["PredictionOut"];

const ONE_LINE = { whiteSpace: "nowrap" } as const;

const METRICS = {
  accuracy: "Accuracy",
  balanced_accuracy: "Balanced accuracy",
  mcc: "MCC",
  f1: "F1",
  precision: "Precision",
  recall: "Recall",
  specificity: "Specificity",
  sensitivity: "Sensitivity",
  auroc: "AUROC",
  auprc: "AUPRC",
};

const VALIDATIONS = {
  repeated: { label: "Repeated folds", hint: "Five folds, ten times over." },
  leave_one_out: {
    label: "Leave-one-out, as in the paper",
    hint: "Each patient is left out in turn. Pooling them biases the AUROC, so trust the repeated folds more.",
  },
};

export function Prediction({ fusion, results }: ResultsProps) {
  const [params, change] = useQueryParams<"validation" | "classifier">();
  const validation = params.validation === "leave_one_out" ? "leave_one_out" : "repeated";
  const classifier = params.classifier === "kNN" ? "kNN" : "Logistic regression";
  const shown = { validation: useDeferredValue(validation), classifier: useDeferredValue(classifier) } as const;
  const { data: found } = useSuspenseQuery(predictionQuery(fusion, shown));
  return (
    <Stack>
      <Grid>
        <Grid.Col span={6}>
          <Section title={found.verdict} hint={describeEndpoint(results.endpoint!)} h="100%">
            {found.gains.length > 0 && <Gains found={found} />}
          </Section>
        </Grid.Col>
        <Grid.Col span={6}>
          <ChartSection chart={found.overview} />
        </Grid.Col>
      </Grid>
      <Section
        title="All metrics"
        hint={`${VALIDATIONS[validation].hint} F1, precision and recall are weighted by class, as in the paper, so recall equals accuracy. The best of each column is bold, which does not make it reliably better.`}
        actions={
          <SegmentedControl
            aria-label="Validation"
            data={Object.entries(VALIDATIONS).map(([value, { label }]) => ({ value, label }))}
            value={validation}
            onChange={(validation) => change({ validation })}
          />
        }
      >
        <Metrics probes={found.probes} />
      </Section>
      <Group>
        <Text size="sm">Curves of</Text>
        <SegmentedControl
          aria-label="Classifier"
          data={["Logistic regression", "kNN"]}
          value={classifier}
          onChange={(classifier) => change({ classifier })}
        />
      </Group>
      <SimpleGrid cols={2}>
        {found.curves.map((chart) => (
          <ChartSection key={chart.title} chart={chart} />
        ))}
      </SimpleGrid>
    </Stack>
  );
}

function Gains({ found: { gains, kept } }: { found: Found }) {
  const dimensions = Object.entries(kept).map(([title, count]) => `${number(count)} of ${title}`);
  return (
    <>
      <Rows headings={{ Features: null, Against: null, "Gain in AUROC": 180 }}>
        {gains.map(({ fusion, over, mean, low, high }) => (
          <Table.Tr key={fusion + over} fw={low > 0 ? 600 : undefined}>
            <Table.Td>{fusion}</Table.Td>
            <Table.Td>{over}</Table.Td>
            <Table.Td style={ONE_LINE}>
              {signed(mean)} ({signed(low)} to {signed(high)})
            </Table.Td>
          </Table.Tr>
        ))}
      </Rows>
      <Hint>
        A gain counts, and is bold, only where its whole 95% interval is above zero. These are of logistic regression.
        Fusion joins the handcrafted features with the dimensions that go with them: on average {dimensions.join(", ")}.
      </Hint>
    </>
  );
}

function Metrics({ probes }: Pick<Found, "probes">) {
  const best = (metric: string) => Math.max(...probes.map(({ metrics }) => metrics[metric]!));
  const headings = ["Features", "Classifier", ...Object.values(METRICS)].map((heading) => [heading, null] as const);
  return (
    <Rows headings={Object.fromEntries(headings)}>
      {probes.map(({ features, classifier, metrics }) => (
        <Table.Tr key={features + classifier}>
          <Table.Th fw={500}>{features}</Table.Th>
          <Table.Td style={ONE_LINE}>{classifier}</Table.Td>
          {Object.keys(METRICS).map((metric) => (
            <Table.Td key={metric} fw={metrics[metric] === best(metric) ? 700 : undefined}>
              {metrics[metric]!.toFixed(3)}
            </Table.Td>
          ))}
        </Table.Tr>
      ))}
    </Rows>
  );
}
