import { ActionIcon, Group, Stack, Text } from "@mantine/core";
import { IconMaximize, IconMinus, IconPlus } from "@tabler/icons-react";
import type OpenSeadragon from "openseadragon";
import { useEffect, useState } from "react";
import { magnificationAt } from "../slides/scale";
import { magnification, number } from "../wording";
import { projectionOf } from "./geometry";
import { onEveryFrame } from "./useDeepZoom";
import classes from "./Viewer.module.css";

const LONGEST_BAR_PX = 160;

/** The scale bar, the present magnification, and buttons to change it. */
export function ZoomControls({ viewer, mpp }: { viewer: OpenSeadragon.Viewer; mpp: number | null }) {
  const [scale, setScale] = useState(() => projectionOf(viewer).scale);
  useEffect(() => onEveryFrame(viewer, () => setScale(projectionOf(viewer).scale)), [viewer]);

  const zoomBy = (factor: number) => viewer.viewport.zoomBy(factor).applyConstraints();
  const button = { variant: "subtle", color: "dark" };
  return (
    <>
      <div className={classes.floating} style={{ left: 12, bottom: 12 }}>
        {mpp ? <ScaleBar screenMpp={mpp / scale} /> : <Text size="xs">This slide has no scale</Text>}
      </div>
      <Group className={classes.floating} right={12} bottom={12} gap={4}>
        <ActionIcon {...button} aria-label="Zoom out" onClick={() => zoomBy(0.5)}>
          <IconMinus size={16} />
        </ActionIcon>
        {mpp && (
          <Text size="sm" fw={600} w={48} ta="center" title="Magnification">
            {magnification(magnificationAt(mpp / scale))}
          </Text>
        )}
        <ActionIcon {...button} aria-label="Zoom in" onClick={() => zoomBy(2)}>
          <IconPlus size={16} />
        </ActionIcon>
        <ActionIcon {...button} aria-label="Whole slide" title="Whole slide" onClick={() => viewer.viewport.goHome()}>
          <IconMaximize size={16} />
        </ActionIcon>
      </Group>
    </>
  );
}

/** As long as the largest of 1, 2 or 5 times a power of ten that fits. */
function ScaleBar({ screenMpp }: { screenMpp: number }) {
  const mostUm = LONGEST_BAR_PX * screenMpp;
  const power = 10 ** Math.floor(Math.log10(mostUm));
  const lengthUm = power * ([5, 2].find((step) => step * power <= mostUm) ?? 1);
  return (
    <Stack gap={0} align="center" pb={2}>
      <Text size="xs">{lengthUm < 1000 ? `${number(lengthUm, 1)} µm` : `${number(lengthUm / 1000)} mm`}</Text>
      <div role="img" aria-label="Scale bar" className={classes.bar} style={{ width: lengthUm / screenMpp }} />
    </Stack>
  );
}
