import { ActionIcon, Menu, useMantineColorScheme } from "@mantine/core";
import { IconCheck, IconMoon, IconSun, IconCircleHalf2 } from "@tabler/icons-react";

const THEMES = {
  auto: { label: "As the system", Icon: IconCircleHalf2 },
  light: { label: "Light", Icon: IconSun },
  dark: { label: "Dark", Icon: IconMoon },
};

export function ThemeMenu() {
  const { colorScheme, setColorScheme } = useMantineColorScheme();
  const current = THEMES[colorScheme];
  return (
    <Menu>
      <Menu.Target>
        <ActionIcon aria-label={`Theme: ${current.label}`} variant="subtle" color="gray" size="lg">
          <current.Icon size={20} stroke={1.6} />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown>
        {Object.entries(THEMES).map(([scheme, { label, Icon }]) => (
          <Menu.Item
            key={scheme}
            leftSection={<Icon size={16} />}
            rightSection={scheme === colorScheme && <IconCheck size={16} />}
            onClick={() => setColorScheme(scheme as keyof typeof THEMES)}
          >
            {label}
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}
