import { ActionIcon, Menu, Text } from "@mantine/core";
import { IconUserCircle } from "@tabler/icons-react";
import { useMutation, useQuery } from "@tanstack/react-query";
import { Link } from "react-router";
import { signOut } from "../session/ending";
import { meQuery } from "../session/me";
import { auditLogLink } from "./links";

export function UserMenu() {
  const { data: me } = useQuery(meQuery);
  const signingOut = useMutation({ mutationFn: signOut });
  const entries = [
    { to: "/account", label: "Your account", shown: true },
    { to: "/people", label: "People", shown: me?.is_admin && me.has_accounts },
    { to: auditLogLink, label: "Audit log", shown: me?.is_admin },
    { to: "/server", label: "Server", shown: me?.is_admin },
  ];
  return (
    <Menu width={240}>
      <Menu.Target>
        <ActionIcon aria-label="User menu" variant="subtle" color="gray" size="lg">
          <IconUserCircle size={22} stroke={1.6} />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Label>
          <Text size="sm" fw={600} c="bright" truncate>
            {me?.name}
          </Text>
          {me?.email}
        </Menu.Label>
        <Menu.Divider />
        {entries
          .filter(({ shown }) => shown)
          .map(({ to, label }) => (
            <Menu.Item key={to} component={Link} to={to}>
              {label}
            </Menu.Item>
          ))}
        <Menu.Divider />
        <Menu.Item onClick={() => signingOut.mutate()}>Sign out</Menu.Item>
      </Menu.Dropdown>
    </Menu>
  );
}
