import { Divider, Stack, Tabs, Title } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Suspense, use, type ReactNode } from "react";
import { slideQuery } from "../../api/queries";
import { useQueryParams } from "../../app/address";
import { Callout } from "../../components/Callout";
import { Facts } from "../../components/Facts";
import { OutlinesPanel } from "../../regions/OutlinesPanel";
import { RegionsPanel } from "../../regions/RegionsPanel";
import type { Slide } from "../../slides/statuses";
import { bytes, magnification, number } from "../../wording";
import { LayerControls } from "../layers/LayerControls";
import { StageContext } from "../stage/context";
import classes from "../Viewer.module.css";

export interface Origin {
  /** The way back, and to other slides. It may suspend. */
  navigation: (slideId: string) => ReactNode;
  /** What the screen that the user came from knows of the slide. */
  about?: (slide: Slide) => ReactNode;
  /** Under the layer's controls. */
  extras?: ReactNode;
}

export function Panel({ slideId, open, navigation, about, extras }: Origin & { slideId: string; open: boolean }) {
  const { data: slide } = useQuery(slideQuery(slideId));
  const stage = use(StageContext);
  const [{ tab = "layers" }, change] = useQueryParams<"tab">();
  return (
    <Stack component="aside" className={classes.panel} gap="xs" display={open ? undefined : "none"}>
      {slide && <title>{`${slide.name} · SlideSage`}</title>}
      <Suspense>{navigation(slideId)}</Suspense>
      <Title order={1} size="h2">
        {slide?.name}
      </Title>
      {slide && about?.(slide)}
      {stage && (
        <Tabs
          value={tab}
          onChange={(chosen) => change({ tab: chosen })}
          keepMounted={false}
          classNames={{ panel: classes.tab }}
          styles={{ tab: { paddingInline: 4 } }}
        >
          <Tabs.List grow>
            <Tabs.Tab value="layers">Layers</Tabs.Tab>
            <Tabs.Tab value="regions">Regions</Tabs.Tab>
            <Tabs.Tab value="outlines">Outlines</Tabs.Tab>
            <Tabs.Tab value="slide">Slide</Tabs.Tab>
          </Tabs.List>
          <Tabs.Panel value="layers">
            <LayerControls key={stage.pane} />
            {extras && <Divider />}
            {extras}
          </Tabs.Panel>
          <Tabs.Panel value="regions">
            <RegionsPanel />
          </Tabs.Panel>
          <Tabs.Panel value="outlines">
            <OutlinesPanel key={stage.pane} />
          </Tabs.Panel>
          <Tabs.Panel value="slide">
            <Facts facts={factsOf(stage.slide)} />
          </Tabs.Panel>
        </Tabs>
      )}
      <Callout kind="warning">{stage?.slide.problem}</Callout>
    </Stack>
  );
}

const factsOf = (slide: Slide) => ({
  ...(slide.mpp &&
    slide.magnification && { "Scanned at": `${magnification(slide.magnification)}, ${number(slide.mpp, 3)} µm/px` }),
  ...(slide.tissue_mm2 && { Tissue: `${number(slide.tissue_mm2, 2)} mm²` }),
  Pixels: `${number(slide.width_px!)} × ${number(slide.height_px!)}`,
  File: bytes(slide.size_bytes),
});
