import { Button, Card, Group, Stack, Text, UnstyledButton } from "@mantine/core";
import { memo } from "react";
import { Link } from "react-router";
import { isAstray } from "./flags";
import { describeScale } from "./scale";
import { SelectSlide, SlideMenu, type SlideProps } from "./SlideControls";
import { Badges, describeTissue, Picture } from "./SlideParts";
import classes from "./Slides.module.css";
import { describeSettings } from "./TissueControls";

/** With `mask` it is a frame of the contact sheet, and says only what bears on the mask. */
export const SlideCard = memo(function SlideCard({ mask, ...props }: SlideProps & { mask: boolean }) {
  const { slide, flags, link, selected, act, mayEdit } = props;
  const scale = slide.mpp && `${describeScale(slide.mpp)}${slide.scale_typed ? " (typed)" : ""}`;
  const lines = mask
    ? [slide.problem ?? describeTissue(slide), slide.own_tissue && describeSettings(slide.own_tissue)]
    : [scale, slide.problem ?? describeTissue(slide), ...flags.map(({ text }) => text)];
  const adjusts = mask && mayEdit;
  const opens = adjusts ? `Adjust the tissue of ${slide.name}` : `Open ${slide.name}`;
  const picture = <Picture slide={slide} mask={mask} height={mask ? 190 : 150} alt={opens} />;

  return (
    <Card component="article" aria-label={slide.name} padding={0} mod={{ slide: slide.id, selected }}>
      {adjusts ? (
        <UnstyledButton className={classes.picture} aria-label={opens} onClick={() => act("tissue", [slide])}>
          {picture}
        </UnstyledButton>
      ) : slide.thumbnail_url ? (
        <Link className={classes.picture} to={link}>
          {picture}
        </Link>
      ) : (
        picture
      )}
      <Stack gap={6} p="xs" style={{ borderTop: "var(--hairline)", overflowWrap: "anywhere" }}>
        <Group wrap="nowrap" gap="xs">
          <SelectSlide {...props} />
          <Text size="sm" fw={600} flex={1} lh={1.25} lineClamp={2} title={slide.name}>
            {slide.name}
          </Text>
          <SlideMenu {...props} />
        </Group>
        {!mask && <Badges slide={slide} flags={flags} />}
        <Text size="xs" c="dimmed" style={{ whiteSpace: "pre-line" }}>
          {lines.filter(Boolean).join("\n")}
        </Text>
        {mayEdit && slide.status === "needs_scale" && (
          <Button size="xs" variant="default" onClick={() => act("scale", [slide])}>
            {Object.keys(slide.stated_mpp).length ? "Choose the scale" : "Enter the scale"}
          </Button>
        )}
        {mayEdit && !mask && flags.some(isAstray) && (
          <Button.Group orientation="vertical">
            <Button size="xs" variant="default" onClick={() => act("relink", [slide])}>
              Point to the file
            </Button>
            {flags.some(({ kind }) => kind === "changed") && (
              <Button size="xs" variant="default" onClick={() => act("check", [slide])}>
                Take it as it is now
              </Button>
            )}
          </Button.Group>
        )}
      </Stack>
    </Card>
  );
});
