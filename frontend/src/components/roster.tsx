/** Who is analysed and who is not, as the outcome preview, the analysis form and the dashboard all show it. */

import { Accordion, Group, Progress, Table, Text } from "@mantine/core";
import type { ReactNode } from "react";
import type { Schemas } from "../api/client";
import { count, number } from "../wording";
import { Paged } from "./Paged";

type Counts = Schemas["Counts"];

export function RosterCounts({ counts }: { counts: Counts }) {
  const figures = {
    patient: counts.patients,
    ...(counts.events > 0 && { event: counts.events }),
    slide: counts.slides,
  };
  return (
    <Group gap={36}>
      {Object.entries(figures).map(([noun, value]) => (
        <Text key={noun} size="sm" c="dimmed">
          <Text span display="block" fz={26} fw={600} lh={1.2} c="bright">
            {number(value)}
          </Text>{" "}
          {value === 1 ? noun : `${noun}s`}
        </Text>
      ))}
    </Group>
  );
}

/** Nothing for survival. */
export function ClassCounts({ counts }: { counts: Counts }) {
  const classes = Object.entries(counts.classes);
  if (!classes.length) return null;
  return (
    <Table aria-label="Patients by class" layout="fixed">
      <Table.Tbody>
        {classes.map(([name, patients]) => (
          <Table.Tr key={name}>
            <Table.Th w="35%" pl={0} fw={500}>
              {name}
            </Table.Th>
            <Table.Td>
              <Progress aria-label={`Share of ${name}`} color="gray.6" value={(100 * patients) / counts.patients} />
            </Table.Td>
            <Table.Td w={110} pr={0} ta="right">
              {count(patients, "patient")}
            </Table.Td>
          </Table.Tr>
        ))}
      </Table.Tbody>
    </Table>
  );
}

/** The rarest reasons come first, so that a filter's thousands do not bury the one patient without a time. */
function rows(leftOut: Schemas["LeftOut"][]) {
  const sharing = new Map<string, number>();
  for (const { reason } of leftOut) sharing.set(reason, (sharing.get(reason) ?? 0) + 1);
  return leftOut
    .toSorted((a, b) => (sharing.get(a.reason) ?? 0) - (sharing.get(b.reason) ?? 0))
    .map(({ name, reason }) => ({ name, text: reason }));
}

/** Its children are more `NameList`s, shown first. */
export function LeftOut({ counts, children }: { counts: Counts; children?: ReactNode }) {
  const { patients_left_out: patients, slides_left_out: slides } = counts;
  return (
    <Accordion
      multiple
      chevronPosition="left"
      styles={{ control: { paddingInline: 0 }, content: { paddingInline: 0 } }}
    >
      {children}
      <NameList id="patients" title={`${count(patients.length, "patient")} left out`} rows={rows(patients)} />
      <NameList id="slides" title={`${count(slides.length, "slide")} left out`} rows={rows(slides)} />
    </Accordion>
  );
}

export function NameList({ id, title, rows }: { id: string; title: string; rows: { name: string; text: string }[] }) {
  if (!rows.length) return null;
  return (
    <Accordion.Item value={id}>
      <Accordion.Control fz="sm">{title}</Accordion.Control>
      <Accordion.Panel>
        <Paged items={rows} size={10}>
          {(shown) => (
            <Table layout="fixed">
              <Table.Tbody>
                {shown.map(({ name, text }, position) => (
                  <Table.Tr key={position}>
                    <Table.Td w="38%">{name}</Table.Td>
                    <Table.Td c="dimmed">{text}</Table.Td>
                  </Table.Tr>
                ))}
              </Table.Tbody>
            </Table>
          )}
        </Paged>
      </Accordion.Panel>
    </Accordion.Item>
  );
}
