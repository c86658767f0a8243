import { Group } from "@mantine/core";
import { useFullscreen } from "@mantine/hooks";
import { useCallback, useMemo, useState } from "react";
import { useQueryParams } from "../app/address";
import { Boundary } from "../components/Boundary";
import { HAND, ViewerContext, type Model } from "./context";
import type { Layers } from "./layers/layer";
import { Panel, type Origin } from "./panel/Panel";
import { Pane } from "./panes/Pane";
import { useFollowing, usePanes } from "./panes/usePanes";
import { Strip } from "./patches/Strip";
import { StageContext, type Stage } from "./stage/context";
import { Toolbar } from "./tools/Toolbar";
import { useHeld } from "./tools/useHeld";
import classes from "./Viewer.module.css";

interface Props extends Origin {
  model?: Model;
  layers: Layers;
  /** Or will have, once they have come. */
  hasMaps: boolean;
}

/** The slide in the address, in up to four panes, with the layers of whatever screen led here. */
export function Viewer({ model, layers, hasMaps, ...origin }: Props) {
  const { slideIds, locked } = usePanes();
  const [{ wide }, change] = useQueryParams<"wide">();
  const [stages, setStages] = useState<Stage[]>([]);
  const [chosen, setChosen] = useState(0);
  const [tool, setTool] = useState(HAND);
  const { fullscreen, toggle } = useFullscreen();
  const bare = useHeld("h");

  const active = Math.min(chosen, slideIds.length - 1);
  const stage = stages.find(({ pane }) => pane === active);
  const shared = useMemo(() => ({ model, layers, active, tool, setTool }), [model, layers, active, tool]);
  const onOpen = useCallback((opened: Stage) => {
    setStages((all) => [...all, opened]);
    return () => setStages((all) => all.filter((other) => other !== opened));
  }, []);
  useFollowing(locked ? stage : undefined, stages);

  // `fullscreen` is false at first, also where the last slide left the screen full.
  const full = fullscreen || Boolean(document.fullscreenElement);
  const panel = { on: !wide, toggle: () => change({ wide: wide ? null : "1" }) };
  return (
    <ViewerContext value={shared}>
      <StageContext value={stage}>
        <div className={classes.screen} data-full={full || undefined} data-bare={bare || undefined}>
          <Panel slideId={slideIds[active]!} open={panel.on} {...origin} />
          <div className={classes.work}>
            <Group role="toolbar" aria-label="Viewer" className={classes.toolbar} gap={2}>
              {stage && (
                <Toolbar stages={stages} panel={panel} fullScreen={{ on: full, toggle: () => void toggle() }} />
              )}
            </Group>
            <div className={classes.panes} data-count={slideIds.length} data-drawing={tool !== HAND || undefined}>
              {slideIds.map((slideId, pane) => {
                const activate = () => setChosen(pane);
                return (
                  <div
                    key={`${pane} ${slideId}`}
                    className={classes.pane}
                    data-active={(pane === active && slideIds.length > 1) || undefined}
                    onPointerDownCapture={activate}
                    onWheelCapture={activate}
                    onFocusCapture={activate}
                  >
                    <Boundary height="100%">
                      <Pane pane={pane} slideId={slideId} titled={slideIds.length > 1 || !panel.on} onOpen={onOpen} />
                    </Boundary>
                  </div>
                );
              })}
            </div>
            {/* Its room is kept from the start, so that the slide does not move when it comes. */}
            <div className={classes.under} hidden={!hasMaps}>
              {stage && <Strip />}
            </div>
          </div>
        </div>
      </StageContext>
    </ViewerContext>
  );
}
