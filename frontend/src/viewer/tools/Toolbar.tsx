import { Divider, Group } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { IconHandMove, IconHelp, IconLasso, IconLayoutSidebar, IconMaximize, IconRuler2 } from "@tabler/icons-react";
import { RegionTools } from "../../regions/RegionTools";
import { HAND, useViewer } from "../context";
import { PanesMenu } from "../panes/PanesMenu";
import { SaveMenu } from "../saving/SaveMenu";
import type { Stage } from "../stage/context";
import { useCommands } from "./commands";
import { HelpSheet } from "./HelpSheet";
import { AREA, RULER } from "./Ruler";
import { ToolButton } from "./ToolButton";
import { commandsOf, ToolChoice } from "./ToolChoice";
import { ZoomTools } from "./ZoomTools";

const TOOLS = [
  { tool: HAND, label: "Move and point", keys: ["Escape"], Icon: IconHandMove },
  { tool: RULER, label: "Ruler", keys: ["m"], Icon: IconRuler2 },
  { tool: AREA, label: "Measure an area", keys: ["a"], Icon: IconLasso },
];

export interface Toggle {
  on: boolean;
  toggle: () => void;
}

export function Toolbar({ stages, panel, fullScreen }: { stages: Stage[]; panel: Toggle; fullScreen: Toggle }) {
  const { setTool } = useViewer();
  const [helping, help] = useDisclosure();
  useCommands("Tools", [
    ...commandsOf(TOOLS, setTool),
    { keys: ["i"], label: "Side panel", run: panel.toggle },
    { keys: ["f"], label: "Full screen", run: fullScreen.toggle },
    { keys: ["?"], label: "This help", run: help.open },
  ]);
  const divider = <Divider orientation="vertical" m={4} />;
  return (
    <>
      <ToolButton
        label="Side panel"
        shortcut="i"
        Icon={IconLayoutSidebar}
        aria-expanded={panel.on}
        onClick={panel.toggle}
      />
      {divider}
      <ZoomTools />
      {divider}
      <ToolChoice tools={TOOLS} take={setTool} />
      {divider}
      <RegionTools />
      <Group ml="auto" gap={2} wrap="nowrap">
        <PanesMenu />
        <SaveMenu stages={stages} />
        <ToolButton
          label="Full screen"
          shortcut="f"
          Icon={IconMaximize}
          on={fullScreen.on}
          onClick={fullScreen.toggle}
        />
        <ToolButton label="Keys and gestures" shortcut="?" Icon={IconHelp} onClick={help.open} />
      </Group>
      {helping && <HelpSheet onClose={help.close} />}
    </>
  );
}
