import { Box, ColorSwatch, Group, Stack, Text } from "@mantine/core";
import { useStore } from "../../store";
import { useStage } from "../stage/context";
import classes from "../Viewer.module.css";
import type { Legend } from "./legends";

export function PaneLegends() {
  const { legends, pane } = useStage();
  const shown = useStore(legends);
  if (!shown.length) return null;
  return (
    <Stack component="section" aria-label={pane ? `Legend ${pane + 1}` : "Legend"} className={classes.legends} gap="xs">
      {shown.map(({ title, ramp, swatches, note }) => (
        <Stack key={title} gap={2} fz="xs">
          <Text size="xs" fw={600} lineClamp={2}>
            {title}
          </Text>
          {ramp && <Ramp {...ramp} />}
          {swatches?.map(({ colour, label }) => (
            <Group key={label} gap={6} wrap="nowrap">
              <ColorSwatch color={colour} size={10} radius={2} flex="none" />
              <Text size="xs" truncate>
                {label}
              </Text>
            </Group>
          ))}
          {note && <Text size="xs">{note}</Text>}
        </Stack>
      ))}
    </Stack>
  );
}

function Ramp({ colours, ends, hidden: [from, to] = [0, 0] }: NonNullable<Legend["ramp"]>) {
  return (
    <div>
      <Box h={10} pos="relative" style={{ background: `linear-gradient(to right, ${colours.join(", ")})` }}>
        <Box
          pos="absolute"
          h="100%"
          left={`${100 * from}%`}
          w={`${100 * (to - from)}%`}
          bg="var(--surface)"
          opacity={0.85}
        />
      </Box>
      <Group justify="space-between" wrap="nowrap" gap="xs">
        <span>{ends[0]}</span>
        <span>{ends[1]}</span>
      </Group>
    </div>
  );
}
