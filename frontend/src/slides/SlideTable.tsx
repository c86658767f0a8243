import { Anchor, Card, Table, Text, VisuallyHidden } from "@mantine/core";
import { memo } from "react";
import { Link } from "react-router";
import { bytes, date } from "../wording";
import { hasInk } from "./flags";
import { describeScale } from "./scale";
import { SelectSlide, SlideMenu, type SlideProps } from "./SlideControls";
import { area, Badges, Picture } from "./SlideParts";
import classes from "./Slides.module.css";

const HEADINGS = ["Name", "State", "Scale", "Tissue", "Pen", "Scanner", "File size", "Added"];

export function SlideTable({ rows }: { rows: SlideProps[] }) {
  return (
    <Card padding={0}>
      <Table className={classes.table} highlightOnHover verticalSpacing={4}>
        <Table.Thead>
          <Table.Tr>
            <Unseen width={40}>Selected</Unseen>
            <Unseen width={84}>Picture</Unseen>
            {HEADINGS.map((heading) => (
              <Table.Th key={heading} fw={600} py="xs">
                {heading}
              </Table.Th>
            ))}
            <Unseen width={44}>Actions</Unseen>
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {rows.map((row) => (
            <Row key={row.slide.id} {...row} />
          ))}
        </Table.Tbody>
      </Table>
    </Card>
  );
}

function Unseen({ width, children }: { width: number; children: string }) {
  return (
    <Table.Th w={width}>
      <VisuallyHidden>{children}</VisuallyHidden>
    </Table.Th>
  );
}

const Row = memo(function Row(props: SlideProps) {
  const { slide, flags, link, selected } = props;
  return (
    <Table.Tr mod={{ slide: slide.id, selected }}>
      <Table.Td>
        <SelectSlide {...props} />
      </Table.Td>
      <Table.Td>
        <Picture slide={slide} height={44} alt="" />
      </Table.Td>
      <Table.Td className={classes.wraps} miw={160}>
        {slide.thumbnail_url ? (
          <Anchor component={Link} to={link} inherit fw={500}>
            {slide.name}
          </Anchor>
        ) : (
          slide.name
        )}
      </Table.Td>
      <Table.Td className={classes.wraps} miw={170} maw={320}>
        <Badges slide={slide} flags={flags} />
        <Note>{[slide.problem, ...flags.map(({ text }) => text)].filter(Boolean).join(" ")}</Note>
      </Table.Td>
      <Table.Td>
        {slide.mpp && describeScale(slide.mpp)}
        <Note>{slide.scale_typed ? slide.scale_source : null}</Note>
      </Table.Td>
      <Table.Td>{slide.tissue_mm2 !== null && area(slide.tissue_mm2)}</Table.Td>
      <Table.Td>{hasInk(slide) && area(slide.ink_mm2 ?? 0)}</Table.Td>
      <Table.Td className={classes.wraps} miw={110}>
        {slide.scanner}
      </Table.Td>
      <Table.Td>{bytes(slide.size_bytes)}</Table.Td>
      <Table.Td>{date(slide.created_at)}</Table.Td>
      <Table.Td>
        <SlideMenu {...props} />
      </Table.Td>
    </Table.Tr>
  );
});

function Note({ children }: { children: string | null }) {
  return (
    <Text className={classes.wraps} size="xs" c="dimmed">
      {children}
    </Text>
  );
}
