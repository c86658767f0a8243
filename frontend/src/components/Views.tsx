import { Tabs } from "@mantine/core";
import type { ReactNode } from "react";
import { useQueryParams } from "../app/address";
import { Boundary } from "./Boundary";

interface Props {
  views: Record<string, { label: string; content: ReactNode }>;
  initial: string;
}

/** Tabs, of which the open one is in the address as `view`. */
export function Views({ views, initial }: Props) {
  const [{ view = initial }, change] = useQueryParams<"view">();
  return (
    <Tabs value={Object.hasOwn(views, view) ? view : initial} onChange={(view) => change({ view })} keepMounted={false}>
      <Tabs.List mb="md">
        {Object.entries(views).map(([id, { label }]) => (
          <Tabs.Tab key={id} value={id} fw={600}>
            {label}
          </Tabs.Tab>
        ))}
      </Tabs.List>
      {Object.entries(views).map(([id, { content }]) => (
        <Tabs.Panel key={id} value={id}>
          <Boundary>{content}</Boundary>
        </Tabs.Panel>
      ))}
    </Tabs>
  );
}
