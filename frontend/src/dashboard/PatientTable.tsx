import { Anchor, Group, Table, UnstyledButton } from "@mantine/core";
import { IconChevronDown, IconChevronUp, IconSearch, IconSelector } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import type { Schemas } from "../api/client";
import { useQueryParams } from "../app/address";
import { useCohort } from "../cohort/useCohort";
import { Notice } from "../components/Notice";
import { Paged } from "../components/Paged";
import { matches, SearchInput } from "../components/SearchInput";
import { Section } from "../components/Section";
import { number } from "../wording";
import { RiskGroup } from "./RiskGroup";

type Patient = Schemas["PatientResult"];

interface Column {
  id: string;
  title: string;
  compare: (a: Patient, b: Patient) => number;
  cell: (patient: Patient) => ReactNode;
}

const alphabet = new Intl.Collator(undefined, { numeric: true });
const by = (value: (patient: Patient) => number) => (a: Patient, b: Patient) => value(a) - value(b);

function columnsOf(timeUnit: string | null, viewerOf: (patient: Patient) => string): Column[] {
  const link = (patient: Patient) => (
    <Anchor component={Link} to={viewerOf(patient)} size="sm" fw={500}>
      {patient.patient}
    </Anchor>
  );
  const byRisk = by((p) => p.risk_percentile);
  return [
    { id: "patient", title: "Patient", compare: (a, b) => alphabet.compare(a.patient, b.patient), cell: link },
    { id: "risk", title: "Risk percentile", compare: byRisk, cell: (p) => number(p.risk_percentile) },
    { id: "group", title: "Risk group", compare: byRisk, cell: (p) => <RiskGroup group={p.risk_group} /> },
    {
      id: "time",
      title: timeUnit ? `Time (${timeUnit})` : "Time",
      compare: by((p) => p.time),
      cell: (p) => number(p.time, 2),
    },
    { id: "event", title: "Event", compare: by((p) => Number(p.event)), cell: (p) => (p.event ? "Yes" : "No") },
    { id: "slides", title: "Slides", compare: by((p) => p.slides.length), cell: (p) => p.slides.length },
    { id: "fold", title: "Held out in fold", compare: by((p) => p.fold), cell: (p) => p.fold + 1 },
  ];
}

export function PatientTable({ analysisId, results }: { analysisId: string; results: Schemas["ResultsOut"] }) {
  const { links } = useCohort();
  // `sort` is a column's id, after a minus sign where the order is descending.
  const [{ sort = "-risk", search = "", page }, change] = useQueryParams<"sort" | "search" | "page">();
  const columns = columnsOf(results.time_unit, ({ slides }) => links.viewer(slides[0]!.id, { analysis: analysisId }));
  const orderOf = ({ id }: Column) => (sort === id ? "ascending" : sort === `-${id}` ? "descending" : "none");
  const sorted = columns.find((column) => orderOf(column) !== "none");
  const patients = results.patients
    .filter(({ patient }) => matches(patient, search))
    .sort((a, b) => (sorted?.compare(a, b) ?? 0) * (sort.startsWith("-") ? -1 : 1));

  return (
    <Section
      title="Patients"
      hint="Each patient's risk comes from a model that never saw them. Click a patient to open their slide."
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
