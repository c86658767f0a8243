import { Anchor, Table } from "@mantine/core";
import { Link } from "react-router";
import type { Schemas } from "../../api/client";
import { Paged } from "../../components/Paged";
import { Section } from "../../components/Section";
import { number } from "../../wording";
import { useMorphometry } from "../links";
import { Rows } from "../rows";

export function DrawnSlides({ slides }: { slides: Schemas["DrawnOut"][] }) {
  const { links } = useMorphometry();
  return (
    <Section title="Drawn in the viewer" hint="These count beside the files and the segmenter, and overrule both.">
      <Paged items={slides} size={15}>
        {(shown) => (
          <Rows headings={{ Slide: null, "Drawn or corrected": 180, Rejected: 120, "Complete regions": 180 }}>
            {shown.map(({ slide_id, slide, outlines, rejected, complete_regions }) => (
              <Table.Tr key={slide_id}>
                <Table.Td>
                  <Anchor component={Link} to={links.outlines(slide_id)} size="sm">
                    {slide}
                  </Anchor>
                </Table.Td>
                {[outlines, rejected, complete_regions].map((count, column) => (
                  <Table.Td key={column}>{number(count)}</Table.Td>
                ))}
              </Table.Tr>
            ))}
          </Rows>
        )}
      </Paged>
    </Section>
  );
}
