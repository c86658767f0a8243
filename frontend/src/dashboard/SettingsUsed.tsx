import { Accordion } from "@mantine/core";
import type { Schemas } from "../api/client";
import { Facts } from "../components/Facts";
import { Section } from "../components/Section";

const labelOf = (name: string) => name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");

export function SettingsUsed({ settings }: { settings: Schemas["ResultsOut"]["settings"] }) {
  const facts = Object.entries(settings).map(([name, value]) => [labelOf(name), [value].flat().join(" · ")] as const);
  return (
    <Section title="Settings" hint="What these results were computed with. The report holds them too.">
      <Accordion chevronPosition="left">
        <Accordion.Item value="settings">
          <Accordion.Control fz="sm" px={0}>
            Encoder, patches and model
          </Accordion.Control>
          <Accordion.Panel>
            <Facts facts={Object.fromEntries(facts)} />
          </Accordion.Panel>
        </Accordion.Item>
      </Accordion>
    </Section>
  );
}
