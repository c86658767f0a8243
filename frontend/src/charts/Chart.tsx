import { ActionIcon, Box, Group, Menu, rem } from "@mantine/core";
import { IconDownload, IconLasso, IconMarquee2 } from "@tabler/icons-react";
import { lazy, use } from "react";
import { Boundary } from "../components/Boundary";
import { Callout } from "../components/Callout";
import { Linked } from "../selection/useSelection";
import { createStore, useStore } from "../store";
import { hasGroups, isOfPatients } from "./figure";
import type { PlotProps } from "./Plot";

const Plot = lazy(async () => ({ default: (await import("./Plot")).Plot }));

const TOOLS = [
  { mode: "select", label: "Drag a box to select patients", Icon: IconMarquee2 },
  { mode: "lasso", label: "Draw round patients to select them", Icon: IconLasso },
] as const;

const tool = createStore<"select" | "lasso">("select");

/** A figure as the server built it. `Picked` is the type of its points' `customdata`. `warned`: its card has the caveat. */
export function Chart<Picked = number>({ onPick, warned, ...props }: PlotProps<Picked> & { warned?: boolean }) {
  const { chart } = props;
  const [linked, inUse] = [use(Linked), useStore(tool)];
  const draggable = linked && !hasGroups(chart) && chart.data.some(isOfPatients);
  const save = async (format: "svg" | "png") => (await import("./save")).saveChart(chart, format);
  return (
    <>
      <Callout kind="warning">{!warned && chart.caveat}</Callout>
      <Box pos="relative">
        <Boundary height={rem(Number(chart.layout.height))}>
          <Plot
            {...props}
            // It is wrapped for the keyboard only where there is something to pick.
            key={String(Boolean(onPick))}
            onPick={onPick && ((picked) => onPick(picked as Picked))}
            selection={(draggable || hasGroups(chart)) && linked ? linked : undefined}
            dragmode={draggable ? inUse : false}
          />
        </Boundary>
        <Group pos="absolute" top={-4} right={-8} gap={2}>
          {draggable &&
            TOOLS.map(({ mode, label, Icon }) => (
              <ActionIcon
                key={mode}
                aria-label={label}
                title={label}
                aria-pressed={mode === inUse}
                variant={mode === inUse ? "light" : "subtle"}
                color="gray"
                onClick={() => tool.set(mode)}
              >
                <Icon size={16} />
              </ActionIcon>
            ))}
          <Menu>
            <Menu.Target>
              <ActionIcon aria-label={`Save “${chart.title}”`} title="Save" variant="subtle" color="gray">
                <IconDownload size={16} />
              </ActionIcon>
            </Menu.Target>
            <Menu.Dropdown>
              <Menu.Item onClick={() => void save("svg")}>Save as SVG</Menu.Item>
              <Menu.Item onClick={() => void save("png")}>Save as PNG</Menu.Item>
            </Menu.Dropdown>
          </Menu>
        </Group>
      </Box>
    </>
  );
}
