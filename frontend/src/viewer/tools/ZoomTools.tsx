import { Button, Menu } from "@mantine/core";
import { IconMinus, IconPlus, IconRotateClockwise, IconZoomScan } from "@tabler/icons-react";
import { magnificationAt } from "../../slides/scale";
import { useStage } from "../stage/context";
import { moveTo, positionOf } from "../stage/geometry";
import { useCommands } from "./commands";
import { ToolButton } from "./ToolButton";

const OBJECTIVES = [2, 5, 10, 20, 40];

export function ZoomTools() {
  const { viewer, slide } = useStage();
  const zoomBy = (factor: number) => viewer.viewport.zoomBy(factor).applyConstraints();
  const zoomTo = (times: number) => slide.mpp && moveTo(viewer, { scale: times / magnificationAt(slide.mpp) });
  const turnBy = (degrees: number) => moveTo(viewer, { degrees: positionOf(viewer).degrees + degrees });
  const whole = () => viewer.viewport.goHome();
  const turns = [
    { keys: ["."], label: "Turn right by 15°", run: () => turnBy(15) },
    { keys: [","], label: "Turn left by 15°", run: () => turnBy(-15) },
    { keys: ["t"], label: "Turn right by 90°", run: () => turnBy(90) },
    { keys: ["u"], label: "Upright", run: () => moveTo(viewer, { degrees: 0 }) },
  ];
  useCommands("Moving", [
    { keys: ["[plus]", "="], label: "Zoom in", run: () => zoomBy(2) },
    { keys: ["-"], label: "Zoom out", run: () => zoomBy(0.5) },
    { keys: ["0"], label: "Whole slide", run: whole },
    ...OBJECTIVES.map((times, i) => ({ keys: [`${i + 1}`], label: `${times}×`, run: () => zoomTo(times) })),
    ...turns,
  ]);
  return (
    <>
      <ToolButton label="Whole slide" shortcut="0" Icon={IconZoomScan} onClick={whole} />
      <ToolButton label="Zoom out" shortcut="-" Icon={IconMinus} onClick={() => zoomBy(0.5)} />
      {OBJECTIVES.map((times) => (
        <Button
          key={times}
          size="compact-xs"
          h={30}
          px={5}
          variant="subtle"
          color="gray"
          disabled={!slide.mpp}
          onClick={() => zoomTo(times)}
        >
          {times}×
        </Button>
      ))}
      <ToolButton label="Zoom in" shortcut="+" Icon={IconPlus} onClick={() => zoomBy(2)} />
      <Menu closeOnItemClick={false} position="bottom">
        <Menu.Target>
          <ToolButton label="Rotate" Icon={IconRotateClockwise} />
        </Menu.Target>
        <Menu.Dropdown>
          {turns.map(({ label, run }) => (
            <Menu.Item key={label} onClick={run}>
              {label}
            </Menu.Item>
          ))}
        </Menu.Dropdown>
      </Menu>
    </>
  );
}
