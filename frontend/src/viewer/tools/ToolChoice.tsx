import type { Icon } from "@tabler/icons-react";
import { useViewer } from "../context";
import type { Command } from "./commands";
import { ToolButton } from "./ToolButton";

interface Tool extends Omit<Command, "run"> {
  tool: string;
  Icon: Icon;
}

export type Take = (tool: string) => void;

export const commandsOf = (tools: Tool[], take: Take): Command[] =>
  tools.map(({ tool, keys, label }) => ({ keys, label, run: () => take(tool) }));

export function ToolChoice({ tools, take }: { tools: Tool[]; take: Take }) {
  const present = useViewer().tool;
  return tools.map(({ tool, label, keys, Icon }) => (
    <ToolButton
      key={tool}
      label={label}
      shortcut={keys[0]}
      Icon={Icon}
      on={tool === present}
      onClick={() => take(tool)}
    />
  ));
}
