import { Anchor, Badge, Checkbox, Group, Switch, Table, UnstyledButton } from "@mantine/core";
import { IconChevronDown, IconChevronUp, IconSearch, IconSelector } from "@tabler/icons-react";
import { Link } from "react-router";
import type { Schemas } from "../api/client";
import { useQueryParams } from "../app/address";
import { useCohort } from "../cohort/useCohort";
import { Notice } from "../components/Notice";
import { Paged } from "../components/Paged";
import { SearchInput } from "../components/SearchInput";
import { Section } from "../components/Section";
import { dataColumns, slideIdOf, type Patient } from "./patientColumns";
import { usePatientList } from "./usePatientList";

function hintFor({ cross_validated, patients }: Schemas["ResultsOut"]): string {
  return [
    cross_validated
      ? "Each patient's prediction comes from a model that never saw them."
      : "The predictions come from a model that was trained before, and is applied here unchanged.",
    patients.some((p) => p.was_in_training) &&
      "It has seen those marked “Was in training”, so theirs are no test of it.",
    patients.some(slideIdOf) && "Click a patient to open their slide.",
  ]
    .filter(Boolean)
    .join(" ");
}

export function PatientTable({ analysisId, results }: { analysisId: string; results: Schemas["ResultsOut"] }) {
  const { links } = useCohort();
  const [{ page }, change] = useQueryParams<"sort" | "search" | "page">();
  const { rows, sort, search, selection, keep } = usePatientList(results);
  const [columns, listed] = [dataColumns(results), rows.map(({ position }) => position)];

  function row(patient: Patient, position: number) {
    const [name, slideId, selected] = [patient.patient, slideIdOf(patient), selection.selected.has(position)];
    return (
      <Table.Tr key={position} bg={selected ? "var(--chosen)" : undefined}>
        <Table.Td>
          <Checkbox
            aria-label={`Select ${name}`}
            checked={selected}
            onChange={() => selection.toggle([position], false)}
          />
        </Table.Td>
        <Table.Td>
          <Group gap="xs">
            {slideId ? (
              <Anchor component={Link} to={keep(links.viewer(slideId, { analysis: analysisId }))} size="sm" fw={500}>
                {name}
              </Anchor>
            ) : (
              name
            )}
            {patient.was_in_training && <Badge color="orange">Was in training</Badge>}
          </Group>
        </Table.Td>
        {columns.slice(1).map(({ id, cell }) => (
          <Table.Td key={id}>{cell(patient)}</Table.Td>
        ))}
        <Table.Td>
          <Anchor
            component={Link}
            to={keep(links.patient(analysisId, name))}
            size="sm"
            aria-label={`Why this for ${name}`}
          >
            Why?
          </Anchor>
        </Table.Td>
      </Table.Tr>
    );
  }

  return (
    <Section
      title="Patients"
      hint={hintFor(results)}
      actions={
        <Group>
          <Switch
            label="Only the selected"
            disabled={!selection.selected.size}
            checked={selection.only}
            onChange={(event) => selection.setOnly(event.currentTarget.checked)}
          />
          <SearchInput label="Search patients" initial={search} onSearch={(search) => change({ search, page: null })} />
        </Group>
      }
    >
      <Paged items={rows} size={15} page={Number(page) || 1} onPage={(page) => change({ page: String(page) })}>
        {(shown) => (
          <Table highlightOnHover>
            <Table.Thead>
              <Table.Tr>
                <Table.Th w={40}>
                  <Checkbox
                    aria-label="Select all in the list"
                    checked={selection.holds(listed)}
                    indeterminate={!selection.holds(listed) && listed.some((one) => selection.selected.has(one))}
                    onChange={() => selection.toggle(listed, false)}
                  />
                </Table.Th>
                {columns.map(({ id, title }) => (
                  <Heading
                    key={id}
                    title={title}
                    order={sort === id ? "ascending" : sort === `-${id}` ? "descending" : "none"}
                    onClick={() => change({ sort: sort === id ? `-${id}` : id, page: null })}
                  />
                ))}
                <Table.Th fw={600}>Explanation</Table.Th>
              </Table.Tr>
            </Table.Thead>
            <Table.Tbody>{shown.map(({ patient, position }) => row(patient, position))}</Table.Tbody>
          </Table>
        )}
      </Paged>
      {!rows.length && <Notice icon={IconSearch} title={`No ${selection.only ? "selected " : ""}patient matches`} />}
    </Section>
  );
}

const ARROWS = { ascending: IconChevronUp, descending: IconChevronDown, none: IconSelector };

function Heading({ title, order, onClick }: { title: string; order: keyof typeof ARROWS; onClick: () => void }) {
  const Arrow = ARROWS[order];
  return (
    <Table.Th aria-sort={order}>
      <UnstyledButton fz="sm" fw={600} onClick={onClick}>
        <Group component="span" gap={4} wrap="nowrap">
          {title}
          <Arrow size={14} opacity={order === "none" ? 0.4 : 1} />
        </Group>
      </UnstyledButton>
    </Table.Th>
  );
}
