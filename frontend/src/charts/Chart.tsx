import { ActionIcon, Box, Menu } from "@mantine/core";
import { IconDownload } from "@tabler/icons-react";
import { lazy } from "react";
import { Boundary } from "../components/Boundary";
import { Callout } from "../components/Callout";
import type { PlotProps } from "./Plot";

const Plot = lazy(async () => ({ default: (await import("./Plot")).Plot }));

/** A figure as the server built it. `Picked` is the type of its points' `customdata`. */
export function Chart<Picked = number>({ onPick, ...props }: PlotProps<Picked>) {
  const { chart } = props;
  const save = async (format: "svg" | "png") => (await import("./save")).saveChart(chart, format);
  return (
    <>
      <Callout kind="warning">{chart.caveat}</Callout>
      <Box pos="relative">
        <Boundary height={Number(chart.layout.height)}>
          <Plot {...props} onPick={onPick && ((picked) => onPick(picked as Picked))} />
        </Boundary>
        <Menu>
          <Menu.Target>
            <ActionIcon
              aria-label={`Save “${chart.title}”`}
              variant="subtle"
              color="gray"
              pos="absolute"
              top={-4}
              right={-8}
            >
              <IconDownload size={16} />
            </ActionIcon>
          </Menu.Target>
          <Menu.Dropdown>
            <Menu.Item onClick={() => void save("svg")}>Save as SVG</Menu.Item>
            <Menu.Item onClick={() => void save("png")}>Save as PNG</Menu.Item>
          </Menu.Dropdown>
        </Menu>
      </Box>
    </>
  );
}
