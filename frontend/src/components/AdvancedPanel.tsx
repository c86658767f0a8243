import { Accordion, Stack } from "@mantine/core";
import type { ReactNode } from "react";

export function AdvancedPanel({ children }: { children: ReactNode }) {
  return (
    <Accordion variant="contained" styles={{ item: { background: "var(--surface)" }, label: { fontWeight: 600 } }}>
      <Accordion.Item value="advanced">
        <Accordion.Control>Advanced</Accordion.Control>
        <Accordion.Panel>
          <Stack>{children}</Stack>
        </Accordion.Panel>
      </Accordion.Item>
    </Accordion>
  );
}
