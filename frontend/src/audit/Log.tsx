import { Button, Card, Group, NativeSelect, TextInput } from "@mantine/core";
import { IconDownload, IconListSearch } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { urls } from "../api/urls";
import { Loading } from "../components/Boundary";
import { Callout } from "../components/Callout";
import { Notice } from "../components/Notice";
import { Page } from "../components/Page";
import { PageTurner } from "../components/Paged";
import { colleaguesQuery } from "../sharing/members";
import { PersonSelect, type Person } from "../sharing/PersonSelect";
import { Entries } from "./Entries";
import { ACTIONS, logQuery, PAGE_SIZE, useFilters } from "./reading";

interface Props {
  /** Without one, it is the log of the server. */
  cohortId?: string;
  back: { to: string; label: string };
  /** Whom the filter offers first. Their accounts may be disabled. */
  known: Person[];
}

export function Log({ cohortId, back, known }: Props) {
  const { filter, page, query, refine, turnTo } = useFilters();
  const { data, error, isPending } = useQuery(logQuery(cohortId, query));
  // The dates keep their own text, so they are made anew when the filters are cleared.
  const [cleared, setCleared] = useState(0);
  const entries = data?.entries ?? [];
  const colleagues = useQuery(colleaguesQuery).data ?? [];
  const listed = entries.flatMap(({ user_id: id, person: name }) => (id && name ? [{ id, name }] : []));
  const people = [...known, ...colleagues, ...listed].filter(
    ({ id }, place, all) => all.findIndex((other) => other.id === id) === place,
  );

  function clear() {
    refine({ person: null, action: null, from: null, to: null }, true);
    setCleared(cleared + 1);
  }

  return (
    <Page
      title={cohortId ? "Audit log" : "Audit log of the server"}
      subtitle="Who viewed, changed, exported or deleted what. A person's views of one thing count once in ten minutes."
      back={back}
      actions={
        <Button
          component="a"
          href={urls.auditLog(cohortId, filter)}
          download
          variant="default"
          leftSection={<IconDownload size={16} />}
        >
          Download as CSV
        </Button>
      }
    >
      <Filters key={cleared} people={people} />
      <Callout kind="problem">{error?.message}</Callout>
      {isPending && <Loading height={300} />}
      {data && (
        <Card>
          {entries[0] ? (
            <>
              <Entries entries={entries} withCohorts={!cohortId} />
              <PageTurner
                total={data.total}
                size={PAGE_SIZE}
                page={page}
                onPage={(next) => {
                  turnTo(next, entries[0]!);
                  scrollTo(0, 0);
                }}
              />
            </>
          ) : (
            <Notice icon={IconListSearch} title="No entry matches">
              <Button variant="default" onClick={clear}>
                Show all entries
              </Button>
            </Notice>
          )}
        </Card>
      )}
    </Page>
  );
}

function Filters({ people }: { people: Person[] }) {
  const { params, filter, refine } = useFilters();
  return (
    <Group gap="xs">
      <PersonSelect
        label="Person"
        placeholder="Anyone"
        w={320}
        clearable
        clearButtonProps={{ "aria-label": "Anyone" }}
        people={people}
        value={params.person ?? null}
        onChange={(person) => refine({ person })}
      />
      <NativeSelect
        label="Action"
        w={170}
        data={[{ value: "", label: "Any" }, ...Object.entries(ACTIONS).map(([value, { label }]) => ({ value, label }))]}
        value={filter.action ?? ""}
        onChange={(event) => refine({ action: event.currentTarget.value })}
      />
      {(["from", "to"] as const).map((end) => (
        <TextInput
          key={end}
          type="date"
          label={end === "from" ? "First day" : "Last day"}
          max="2999-12-31"
          defaultValue={params[end]}
          onChange={(event) => refine({ [end]: event.currentTarget.value })}
        />
      ))}
    </Group>
  );
}
