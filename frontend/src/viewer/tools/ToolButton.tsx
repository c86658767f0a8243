import { ActionIcon, Tooltip, type ActionIconProps } from "@mantine/core";
import type { Icon } from "@tabler/icons-react";
import type { ComponentProps } from "react";

interface Props extends ActionIconProps, Pick<ComponentProps<"button">, "onClick" | "ref"> {
  label: string;
  Icon: Icon;
  shortcut?: string;
  /** For one that stays pressed. */
  on?: boolean;
}

export function ToolButton({ label, Icon, shortcut, on, ...button }: Props) {
  return (
    <Tooltip label={shortcut ? `${label} (${shortcut.toUpperCase()})` : label} openDelay={400}>
      <ActionIcon
        aria-label={label}
        aria-pressed={on}
        size={30}
        variant={on ? "filled" : "subtle"}
        color={on ? undefined : "gray"}
        {...button}
      >
        <Icon size={18} />
      </ActionIcon>
    </Tooltip>
  );
}
