import { Group, Kbd, Modal, Stack, Text, Title } from "@mantine/core";
import { useStore } from "../../store";
import classes from "../Viewer.module.css";
import { shortcuts } from "./commands";

const GESTURES: [string, string][] = [
  ["Drag", "Move the slide"],
  ["Arrows", "Move the slide that has the focus"],
  ["Wheel", "Zoom"],
  ["Pinch", "Zoom and turn"],
  ["Click", "Choose a patch"],
  ["Enter", "Click in the middle of the view"],
  ["H", "Hold to hide the overlays"],
];

const NAMES: Record<string, string> = { "[plus]": "+", mod: "Ctrl", escape: "Esc" };

const named = (part: string) => NAMES[part.toLowerCase()] ?? part[0]!.toUpperCase() + part.slice(1);

export function HelpSheet({ onClose }: { onClose: () => void }) {
  const groups = [{ group: "On the slide", rows: GESTURES }, ...useStore(shortcuts)];
  return (
    <Modal opened title="Keys and gestures" size="60rem" onClose={onClose}>
      <div className={classes.help}>
        {groups.map(({ group, rows }) => (
          <Stack key={group} gap={4} pb="md">
            <Title order={3}>{group}</Title>
            {rows.map(([key, label]) => (
              <Group key={label} justify="space-between" wrap="nowrap">
                <Text size="sm">{label}</Text>
                <Kbd flex="none">{NAMES[key] ?? key.split("+").map(named).join(" ")}</Kbd>
              </Group>
            ))}
          </Stack>
        ))}
      </div>
    </Modal>
  );
}
