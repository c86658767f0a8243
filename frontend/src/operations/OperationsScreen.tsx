import { Grid } from "@mantine/core";
import { useSuspenseQuery } from "@tanstack/react-query";
import { answer, api } from "../api/client";
import { Boundary } from "../components/Boundary";
import { Callout } from "../components/Callout";
import { Page } from "../components/Page";
import { Section } from "../components/Section";
import { Disk } from "./Disk";
import { Failures, Queues, Workers } from "./tables";
import { queueTitle } from "./words";

export function OperationsScreen() {
  const { data } = useSuspenseQuery({
    queryKey: ["operations"],
    queryFn: () => answer(api.GET("/api/v1/operations")),
    refetchInterval: 2000,
  });
  const unserved = data.queues.filter(({ workers }) => !workers).map(({ name }) => queueTitle(name).toLowerCase());
  return (
    <Page
      title="Server"
      subtitle="What the workers are doing. No cohort, slide or patient is named here."
      back={{ to: "/", label: "All cohorts" }}
    >
      <Callout kind="problem" title="The broker does not answer.">
        {!data.broker_answers && "Idle workers are not told of new jobs until Redis is back. Nothing is lost."}
      </Callout>
      <Callout kind="warning" title="A queue has no worker.">
        {unserved.length > 0 && `Until “slidesage worker” is running, these wait: ${unserved.join("; ")}.`}
      </Callout>
      <Grid>
        <Grid.Col span={{ base: 12, md: 8 }}>
          <Queues queues={data.queues} />
        </Grid.Col>
        <Grid.Col span={{ base: 12, md: 4 }}>
          <Section title="Disk" h="100%">
            <Boundary>
              <Disk />
            </Boundary>
          </Section>
        </Grid.Col>
      </Grid>
      <Workers workers={data.workers} />
      <Failures failures={data.failures} total={data.failure_count} />
    </Page>
  );
}
