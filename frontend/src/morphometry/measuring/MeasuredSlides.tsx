import { Accordion, Anchor, Badge, Group, Table } from "@mantine/core";
import { useSuspenseQuery } from "@tanstack/react-query";
import { Link } from "react-router";
import { Callout } from "../../components/Callout";
import { DownloadMenu } from "../../components/DownloadMenu";
import { Paged } from "../../components/Paged";
import { NameList } from "../../components/roster";
import { Hint, Section } from "../../components/Section";
import { count, number } from "../../wording";
import { files, useMorphometry } from "../links";
import { measuredQuery } from "../queries";
import { Rows } from "../rows";

export function MeasuredSlides({ resultKey }: { resultKey: string }) {
  const { cohort, links } = useMorphometry();
  const { slides, structures, features, left_out, notes } = useSuspenseQuery(measuredQuery(cohort.id, resultKey)).data!;
  const percentages = Object.keys(slides[0]!.percentages);
  const headings = [...structures.map(({ title }) => title), ...percentages];
  const repaired = slides
    .filter(({ notes }) => notes.length)
    .map(({ name, notes }) => ({ name, text: notes.join(" ") }));
  const predicted = slides.filter(({ outlines }) => outlines.predicted).length;
  return (
    <Section
      title="Measured slides"
      hint={`${count(slides.length, "slide")}, with ${count(features, "feature")} each. The table counts their structures. Click a slide to see its outlines.`}
      actions={<DownloadMenu names={["slides.csv", "objects.csv"]} urlOf={(name) => files.measured(cohort.id, name)} />}
    >
      <Callout kind="warning">
        {predicted > 0 &&
          `A segmenter predicted outlines on ${count(predicted, "slide")}, which are marked. Look at a few.`}
      </Callout>
      <Accordion multiple chevronPosition="left">
        <NameList
          id="left-out"
          title={`${count(left_out.length, "slide")} left out`}
          rows={left_out.map(({ name, reason }) => ({ name, text: reason }))}
        />
        <NameList id="repaired" title={`${count(repaired.length, "slide")} with repairs or warnings`} rows={repaired} />
        {notes.length > 0 && (
          <Accordion.Item value="missing">
            <Accordion.Control fz="sm">Some slides lack a structure, whose features are left missing</Accordion.Control>
            <Accordion.Panel>
              {notes.map((note) => (
                <Hint key={note}>{note}</Hint>
              ))}
            </Accordion.Panel>
          </Accordion.Item>
        )}
      </Accordion>
      <Paged items={slides} size={10}>
        {(shown) => (
          <Rows headings={{ Slide: 260, ...Object.fromEntries(headings.map((heading) => [heading, null])) }}>
            {shown.map(({ id, name, outlines, percentages: shares }) => (
              <Table.Tr key={id}>
                <Table.Td>
                  <Group gap="xs">
                    <Anchor component={Link} to={links.outlines(id)} size="sm">
                      {name}
                    </Anchor>
                    {outlines.predicted > 0 && <Badge color="orange">{number(outlines.predicted)} predicted</Badge>}
                  </Group>
                </Table.Td>
                {[...structures.map(({ name }) => outlines.counts[name]), ...Object.values(shares)].map((value, n) => (
                  <Table.Td key={n}>{typeof value === "number" ? number(value) : "–"}</Table.Td>
                ))}
              </Table.Tr>
            ))}
          </Rows>
        )}
      </Paged>
    </Section>
  );
}
