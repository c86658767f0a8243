import { Anchor, Badge, Group, Table, UnstyledButton } from "@mantine/core";
import { IconChevronDown, IconChevronUp, IconSearch, IconSelector } from "@tabler/icons-react";
import { Link } from "react-router";
import type { Schemas } from "../api/client";
import { useQueryParams } from "../app/address";
import type { cohortLinks } from "../app/links";
import { useCohort } from "../cohort/useCohort";
import { Notice } from "../components/Notice";
import { Paged } from "../components/Paged";
import { matches, SearchInput } from "../components/SearchInput";
import { Section } from "../components/Section";
import { compare, outcomeColumns, predictionColumns, slideIdOf, type Column, type Patient } from "./patientColumns";

function columnsOf(results: Schemas["ResultsOut"], analysis: string, links: ReturnType<typeof cohortLinks>): Column[] {
  const name = (patient: Patient) => {
    const slideId = slideIdOf(patient);
    return (
      <Group gap="xs">
        {slideId ? (
          <Anchor component={Link} to={links.viewer(slideId, { analysis })} size="sm" fw={500}>
            {patient.patient}
          </Anchor>
        ) : (
          patient.patient
        )}
        {patient.was_in_training && <Badge color="orange">Was in training</Badge>}
      </Group>
    );
  };
  const fold: Column = { id: "fold", title: "Held out in fold", sortKey: (p) => p.fold, cell: (p) => p.fold + 1 };
  const page = ({ patient }: Patient) => (
    <Anchor component={Link} to={links.patient(analysis, patient)} size="sm" aria-label={`Why this for ${patient}`}>
      Why?
    </Anchor>
  );
  return [
    { id: "patient", title: "Patient", sortKey: (p) => p.patient, cell: name },
    ...predictionColumns(results),
    ...outcomeColumns(results),
    { id: "slides", title: "Slides", sortKey: (p) => p.slides.length, cell: (p) => p.slides.length },
    ...(results.cross_validated ? [fold] : []),
    { id: "page", title: "Explanation", sortKey: (p) => p.patient, cell: page },
  ];
}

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
  // `sort` is a column's id, after a minus sign where the order is descending.
  const [params, change] = useQueryParams<"sort" | "search" | "page">();
  const { sort = `-${predictionColumns(results)[0].id}`, search = "", page } = params;
  const columns = columnsOf(results, analysisId, links);
  const orderOf = ({ id }: Column) => (sort === id ? "ascending" : sort === `-${id}` ? "descending" : "none");
  const sorted = columns.find((column) => orderOf(column) !== "none");
  const patients = results.patients
    .filter(({ patient }) => matches(patient, search))
    .sort((a, b) => (sorted ? compare(sorted, a, b) : 0) * (sort.startsWith("-") ? -1 : 1));

  return (
    <Section
      title="Patients"
      hint={hintFor(results)}
      actions={
        <SearchInput label="Search patients" initial={search} onSearch={(search) => change({ search, page: null })} />
      }
    >
      <Paged items={patients} size={15} page={Number(page) || 1} onPage={(page) => change({ page: String(page) })}>
        {(shown) => (
          <Table highlightOnHover>
            <Table.Thead>
              <Table.Tr>
                {columns.map((column) => (
                  <Heading
                    key={column.id}
                    title={column.title}
                    order={orderOf(column)}
                    onClick={() => change({ sort: sort === column.id ? `-${column.id}` : column.id, page: null })}
                  />
                ))}
              </Table.Tr>
            </Table.Thead>
            <Table.Tbody>
              {shown.map((patient) => (
                <Table.Tr key={patient.patient}>
                  {columns.map(({ id, cell }) => (
                    <Table.Td key={id}>{cell(patient)}</Table.Td>
                  ))}
                </Table.Tr>
              ))}
            </Table.Tbody>
          </Table>
        )}
      </Paged>
      {!patients.length && <Notice icon={IconSearch} title="No patient matches" />}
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
