import { Badge, Code, Table } from "@mantine/core";
import type { Schemas } from "../api/client";
import { Paged } from "../components/Paged";
import { Hint, Section } from "../components/Section";
import { duration, moment, number, percent } from "../wording";
import { causeOf, kindTitle, queueTitle } from "./words";

export function Queues({ queues }: { queues: Schemas["QueueOut"][] }) {
  const body = queues.map(({ name, workers, running, waiting, cohorts, waiting_s }) => [
    queueTitle(name),
    ...[workers, running, waiting, cohorts].map((figure) => number(figure)),
    waiting ? duration(waiting_s) : "–",
  ]);
  return (
    <Section title="Queues" hint="Cohorts take turns, so a large one delays another by one job at a time." h="100%">
      <Table data={{ head: ["Queue", "Workers", "Running", "Waiting", "Cohorts waiting", "Oldest job"], body }} />
    </Section>
  );
}

export function Workers({ workers }: { workers: Schemas["WorkerOut"][] }) {
  const head = ["Machine", "Process", "Takes", "Device", "Doing"];
  const row = (worker: Schemas["WorkerOut"]) => [
    worker.host,
    worker.pid,
    worker.queues.map(queueTitle).join(", "),
    worker.device ?? "–",
    doing(worker),
  ];
  return (
    <Section title="Workers">
      {workers.length ? (
        <Paged items={workers} size={24}>
          {(shown) => <Table layout="fixed" data={{ head, body: shown.map(row) }} />}
        </Paged>
      ) : (
        <Hint>None has reported in the last hour.</Hint>
      )}
    </Section>
  );
}

function doing({ present, seen_at, job }: Schemas["WorkerOut"]) {
  if (!present) return <Badge color="orange">Silent since {moment(seen_at)}</Badge>;
  return job ? `${kindTitle(job.kind)}, ${percent(job.progress)}` : "Idle";
}

export function Failures({ failures, total }: { failures: Schemas["FailureOut"][]; total: number }) {
  const head = ["When", "Job", "Cause", "Tries", "Cohort made by", "Key"];
  const row = (failure: Schemas["FailureOut"]) => [
    moment(failure.failed_at),
    kindTitle(failure.kind),
    causeOf(failure),
    failure.attempts,
    failure.person ?? "–",
    <Code key={failure.key}>{failure.key}</Code>,
  ];
  const latest = total > failures.length ? ` These are the latest ${failures.length} of ${number(total)}.` : "";
  return (
    <Section title="Failures" hint={total > 0 && `A job leaves this list when it is tried again.${latest}`}>
      {total ? (
        <Paged items={failures} size={10}>
          {(shown) => <Table data={{ head, body: shown.map(row) }} />}
        </Paged>
      ) : (
        <Hint>No job has failed.</Hint>
      )}
    </Section>
  );
}
