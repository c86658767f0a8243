import { Loader, Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useEffect, useMemo } from "react";
import { slideQuery } from "../../api/queries";
import { Notice } from "../../components/Notice";
import { Veil } from "../../limits/Veil";
import { MarkingLayer } from "../../marking/MarkingLayer";
import { RegionLayers } from "../../regions/RegionLayers";
import { STATUSES, type Slide } from "../../slides/statuses";
import { createStore } from "../../store";
import { useViewer } from "../context";
import { MapLayer } from "../layers/MapLayer";
import type { Legend } from "../legend/legends";
import { PaneLegends } from "../legend/PaneLegends";
import { PatchCards } from "../patches/PatchCards";
import { StageContext, type Stage } from "../stage/context";
import { Place } from "../stage/Place";
import { ScaleBar } from "../stage/ScaleBar";
import { useDeepZoom } from "../stage/useDeepZoom";
import { Ruler } from "../tools/Ruler";
import classes from "../Viewer.module.css";
import { Unreadable } from "./Unreadable";

interface Props {
  pane: number;
  /** Whether to say which slide it is. */
  titled: boolean;
  /** What it returns is called when the slide closes. */
  onOpen: (stage: Stage) => () => void;
}

export function Pane({ slideId, ...props }: Props & { slideId: string }) {
  // It does not suspend, since React would then hold the tissue back for 300 ms.
  const { data: slide } = useQuery({ ...slideQuery(slideId), throwOnError: (_, { state }) => !state.data });
  if (!slide) return null;
  const { label, icon } = STATUSES[slide.status];
  if (!slide.width_px)
    return <Notice icon={icon} title={`${label}: ${slide.name}`} text={slide.problem} height="100%" />;
  return <OpenPane slide={slide} {...props} />;
}

function OpenPane({ pane, slide, titled, onOpen }: Props & { slide: Slide }) {
  const { model } = useViewer();
  const { mount, viewer, loaded, tilesFail } = useDeepZoom(slide);
  const stage = useMemo(
    () => viewer && { pane, slide, viewer, legends: createStore<Legend[]>([]) },
    [pane, slide, viewer],
  );
  useEffect(() => stage && onOpen(stage), [stage, onOpen]);
  return (
    <StageContext value={stage}>
      <div
        ref={mount}
        className={classes.fill}
        role="application"
        aria-label={`Slide ${slide.name}`}
        aria-busy={!loaded}
      />
      {stage && (
        <>
          <MapLayer />
          {model && <Veil analysis={model.analysis} />}
          {model && <MarkingLayer analysisId={model.analysis.id} />}
          <RegionLayers />
          <Ruler />
          <Place />
          <PaneLegends />
          <ScaleBar />
        </>
      )}
      <Stack className={classes.corner} gap={6} align="flex-start">
        {titled && (
          <Text className={classes.card} size="xs" fw={600} maw="100%" truncate>
            {slide.name}
          </Text>
        )}
        {tilesFail && <Unreadable slide={slide} />}
        {stage && model && <PatchCards model={model} />}
        {!loaded && !tilesFail && <Loader role="status" aria-label="Loading tissue" size="xs" />}
      </Stack>
    </StageContext>
  );
}
