import { Button, Checkbox, Fieldset, Select, SimpleGrid, Stack } from "@mantine/core";
import { useMutation, useSuspenseQuery } from "@tanstack/react-query";
import { Boundary } from "../../components/Boundary";
import { Callout } from "../../components/Callout";
import { Section } from "../../components/Section";
import { ViewButton } from "../parts";
import { segmentersQuery } from "../queries";
import { RunProgress } from "../RunProgress";
import { MeasuredSlides } from "./MeasuredSlides";
import { Thresholds } from "./Thresholds";
import { STATISTICS, useMeasurement, type Measuring } from "./useMeasurement";

const NONE = "none";

export function MeasurementView() {
  const measuring = useMeasurement();
  const { measurement, start, cancel, isSaving, locked } = measuring;
  const starting = useMutation({ mutationFn: start, meta: { showsOwnError: true } });
  const isNew = measurement.state === "new";
  return (
    <Stack>
      {!isNew && <RunProgress run={measurement} start={start} cancel={cancel} />}
      <Callout kind="note" action={<ViewButton to="fusions">Next: a fusion study</ViewButton>}>
        {measurement.state === "done" && !measurement.out_of_date && "The slides are measured. The results are below."}
      </Callout>
      <Section
        title="How to measure"
        hint="Each structure is split into nuclei, PAS-positive matter and lumen, which give its 72 features."
        actions={
          isNew &&
          !locked && (
            <Button loading={starting.isPending || isSaving} onClick={() => starting.mutate()}>
              Measure the slides
            </Button>
          )
        }
      >
        <Callout kind="problem">{starting.error?.message}</Callout>
        <Stack>
          <Fieldset variant="unstyled" disabled={locked}>
            <Choices {...measuring} />
          </Fieldset>
          <Boundary height={340}>
            <Thresholds key={measuring.definition.name} {...measuring} />
          </Boundary>
        </Stack>
      </Section>
      {measurement.result_key && (
        <Boundary>
          <MeasuredSlides resultKey={measurement.result_key} />
        </Boundary>
      )}
    </Stack>
  );
}

function Choices({ settings, definitions, definition, change }: Measuring) {
  const ready = useSuspenseQuery(segmentersQuery).data.filter(({ status }) => status === "ok");
  const below: ("label" | "input" | "description")[] = ["label", "input", "description"];
  return (
    <SimpleGrid cols={3} spacing="xl">
      <Select
        label="Definition"
        description={definition.summary}
        inputWrapperOrder={below}
        data={definitions.map(({ name, title }) => ({ value: name, label: title }))}
        value={definition.name}
        onChange={(name) => change({ definition: name as typeof definition.name, thresholds: null })}
      />
      <Select
        label="One value for each slide"
        description="Over the slide's structures of each kind."
        inputWrapperOrder={below}
        data={STATISTICS}
        value={settings.statistic}
        onChange={(statistic) => change({ statistic: statistic as typeof settings.statistic })}
      />
      <Stack gap="xs">
        <Select
          label="Segmenter"
          description="It outlines slides that have no outlines, and the rest of those that have a complete region."
          inputWrapperOrder={below}
          data={[
            { value: NONE, label: "None: only the given outlines" },
            ...ready.map(({ id, name }) => ({ value: id, label: name })),
            ...(settings.segmenter && !ready.some(({ id }) => id === settings.segmenter)
              ? [{ value: settings.segmenter, label: "One that is not among yours" }]
              : []),
          ]}
          value={settings.segmenter ?? NONE}
          onChange={(id) => change({ segmenter: id === NONE ? null : id })}
        />
        {settings.segmenter && (
          <Checkbox
            label="Use only its outlines, so that all slides are alike"
            checked={settings.predict_everywhere}
            onChange={({ currentTarget }) => change({ predict_everywhere: currentTarget.checked })}
          />
        )}
      </Stack>
    </SimpleGrid>
  );
}
