import { Group, Loader, Progress, Stack, Text } from "@mantine/core";
import { IconAlertCircleFilled, IconCircle, IconCircleCheckFilled, IconPlayerPause } from "@tabler/icons-react";
import type { Schemas } from "../api/client";
import { duration, percent } from "../wording";

type Stage = Schemas["Stage"];

const STATES = {
  waiting: { color: "gray", icon: <IconCircle size={20} /> },
  running: { color: "sage", icon: <Loader size={16} m={2} /> },
  done: { color: "sage", icon: <IconCircleCheckFilled size={20} /> },
  failed: { color: "red", icon: <IconAlertCircleFilled size={20} /> },
  stopped: { color: "gray", icon: <IconPlayerPause size={20} /> },
};

export function Stages({ stages }: { stages: Stage[] }) {
  return (
    <Stack component="ol" gap="sm" p={0} my={4}>
      {stages.map((stage) => {
        const { color, icon } = STATES[stage.state];
        return (
          <Group component="li" key={stage.title} wrap="nowrap">
            <Group c={color}>{icon}</Group>
            <Text size="sm" w={170} fw={stage.state === "running" ? 600 : 400}>
              {stage.title}
            </Text>
            <Progress
              aria-label={stage.title}
              flex={1}
              color={color}
              value={100 * stage.progress}
              transitionDuration={800}
            />
            <Text size="sm" c="dimmed" w={360}>
              {describe(stage)}
            </Text>
          </Group>
        );
      })}
    </Stack>
  );
}

function describe({ state, progress, detail, seconds_left }: Stage): string {
  const standing = {
    waiting: "Waiting",
    running: percent(progress),
    done: "Done",
    failed: "Failed",
    stopped: `Stopped at ${percent(progress)}`,
  };
  return [standing[state], detail, seconds_left && `${duration(seconds_left)} left`].filter(Boolean).join(" · ");
}
