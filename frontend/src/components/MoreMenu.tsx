import { ActionIcon, Menu } from "@mantine/core";
import { IconDots } from "@tabler/icons-react";
import type { ReactNode } from "react";

export function MoreMenu({ of, small, children }: { of: string; small?: boolean; children: ReactNode }) {
  return (
    <Menu>
      <Menu.Target>
        <ActionIcon
          aria-label={`More for ${of}`}
          variant={small ? "subtle" : "default"}
          color="gray"
          size={small ? 24 : 36}
        >
          <IconDots size={18} />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown>{children}</Menu.Dropdown>
    </Menu>
  );
}
