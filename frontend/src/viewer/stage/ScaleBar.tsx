import { Group, Stack, Text } from "@mantine/core";
import { useEffect, useState } from "react";
import { magnificationAt } from "../../slides/scale";
import { magnification } from "../../wording";
import classes from "../Viewer.module.css";
import { useStage } from "./context";
import { positionOf } from "./geometry";
import { barFor } from "./lengths";
import { onEveryFrame } from "./useDeepZoom";

export function ScaleBar() {
  const { viewer, slide } = useStage();
  const [scale, setScale] = useState(() => positionOf(viewer, true).scale);
  useEffect(() => onEveryFrame(viewer, () => setScale(positionOf(viewer, true).scale)), [viewer]);
  const bar = slide.mpp && barFor(slide.mpp / scale);
  return (
    <Group className={classes.card} pos="absolute" right={12} bottom={12} gap="sm" wrap="nowrap">
      {bar ? (
        <>
          <Stack gap={0} align="center" pb={2}>
            <Text size="xs">{bar.label}</Text>
            <div role="img" aria-label="Scale bar" className={classes.bar} style={{ width: bar.width }} />
          </Stack>
          <Text size="sm" fw={600} miw={40} ta="right" title="Magnification">
            {magnification(magnificationAt(slide.mpp! / scale))}
          </Text>
        </>
      ) : (
        <Text size="xs">This slide has no scale</Text>
      )}
    </Group>
  );
}
