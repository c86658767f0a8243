import { Menu } from "@mantine/core";
import { IconCheck, IconLayoutColumns } from "@tabler/icons-react";
import { useViewer } from "../context";
import { ToolButton } from "../tools/ToolButton";
import { usePanes } from "./usePanes";

const LABELS = ["One pane", "Two panes", "Three panes", "Four panes"];

export function PanesMenu() {
  const { slideIds, setCount, locked, setLocked } = usePanes();
  const { model } = useViewer();
  // The bare tissue is the first thing to hold a map against.
  const layers = [
    "none",
    model?.results.has_contributions ? "contribution" : "tissue",
    model?.results.concepts[1] ? "leading" : "tissue",
  ];
  const tick = (on: boolean) => <IconCheck size={14} visibility={on ? "visible" : "hidden"} />;
  return (
    <Menu>
      <Menu.Target>
        <ToolButton label="Panes" Icon={IconLayoutColumns} />
      </Menu.Target>
      <Menu.Dropdown>
        {LABELS.map((label, i) => (
          <Menu.Item
            key={label}
            leftSection={tick(slideIds.length === i + 1)}
            onClick={() => setCount(i + 1, (pane) => ({ layer: layers[pane - 1]!, concept: null }))}
          >
            {label}
          </Menu.Item>
        ))}
        <Menu.Divider />
        <Menu.Item leftSection={tick(locked)} disabled={slideIds.length < 2} onClick={() => setLocked(!locked)}>
          {locked ? "Locked together" : "Lock together"}
        </Menu.Item>
      </Menu.Dropdown>
    </Menu>
  );
}
