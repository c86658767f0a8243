import { Button, CopyButton, SimpleGrid, Stack, Text } from "@mantine/core";
import { useSuspenseQuery } from "@tanstack/react-query";
import { partQuery } from "../api/results";
import { Panel } from "../charts/Panels";
import { Facts } from "../components/Facts";
import { LeftOut } from "../components/roster";
import { Section } from "../components/Section";
import { count } from "../wording";
import type { Shown } from "./shown";

const labelOf = (name: string) => name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");

export function MethodsView({ analysis, results: { counts, settings } }: Shown) {
  const { methods, flow, versions, inputs } = useSuspenseQuery(partQuery(analysis, "record")).data;
  const used = { ...settings, versions: Object.entries(versions).map((entry) => entry.join(" ")) };
  const facts = Object.entries(used).map(([name, value]) => [labelOf(name), [value].flat().join(" · ")] as const);
  const anyLeftOut = counts.patients_left_out.length + counts.slides_left_out.length > 0;
  return (
    <SimpleGrid cols={2} style={{ alignItems: "start" }}>
      <Stack>
        <Section
          title="Methods"
          hint="Written from what this run really did."
          actions={
            <CopyButton value={methods}>
              {({ copied, copy }) => (
                <Button size="xs" variant="default" onClick={copy}>
                  {copied ? "Copied" : "Copy"}
                </Button>
              )}
            </CopyButton>
          }
        >
          <Text size="sm">{methods}</Text>
        </Section>
        <Panel panel={flow} />
        {anyLeftOut && (
          <Section title="Left out" hint="Who was not analysed, by name.">
            <LeftOut counts={counts} />
          </Section>
        )}
      </Stack>
      <Section
        title="Settings"
        hint={`The report holds these too, with the SHA-256 of ${count(inputs.length, "input")}.`}
      >
        <Facts facts={Object.fromEntries(facts)} />
      </Section>
    </SimpleGrid>
  );
}
