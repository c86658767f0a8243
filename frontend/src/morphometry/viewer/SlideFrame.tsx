import { Stack, Title } from "@mantine/core";
import { useSuspenseQuery } from "@tanstack/react-query";
import type { ComponentProps, ReactNode } from "react";
import { slideQuery } from "../../api/queries";
import { Callout } from "../../components/Callout";
import { BackLink } from "../../components/Page";
import { SlideStage } from "../../viewer/SlideStage";
import classes from "../../viewer/Viewer.module.css";

interface Props {
  slideId: string;
  back: ComponentProps<typeof BackLink>;
  layer: ComponentProps<typeof SlideStage>["children"];
  /** What the panel says of the layer. */
  children: ReactNode;
}

export function SlideFrame({ slideId, back, layer, children }: Props) {
  const { data: slide } = useSuspenseQuery(slideQuery(slideId));
  return (
    <div className={classes.screen}>
      <title>{`${slide.name} · SlideSage`}</title>
      <Stack component="aside" className={classes.panel} gap="sm">
        <BackLink {...back} />
        <Title order={1} size="h2">
          {slide.name}
        </Title>
        <Callout kind="warning">{slide.problem}</Callout>
        {children}
      </Stack>
      {slide.width_px && <SlideStage slide={slide}>{layer}</SlideStage>}
    </div>
  );
}
