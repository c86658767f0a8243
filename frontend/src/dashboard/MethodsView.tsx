import { Button, CopyButton, SimpleGrid, Stack, Text } from "@mantine/core";
import { useSuspenseQuery } from "@tanstack/react-query";
import { partQuery } from "../api/results";
import { Panel } from "../charts/Panels";
import { Facts } from "../components/Facts";
import { LeftOut } from "../components/roster";
import { Section } from "../components/Section";
import { count } from "../wording";
import type { Shown } from "./shown";

/** Those that do not read well as they are in summary.json. */
const LABELS: Record<string, string> = {
  weights_sha256: "Weights' SHA-256",
  patch_px: "Patch size in pixels",
  hidden: "Hidden units",
  gated: "Gated attention",
  validation_c_index: "Validation C-index",
  version: "SlideSage",
  versions: "Libraries",
};

const labelOf = (name: string) => LABELS[name] ?? name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");

const written = (value: unknown) => (value === true ? "yes" : value === false ? "no" : [value].flat().join(" · "));

export function MethodsView({ analysis, results: { counts, settings } }: Shown) {
  const { methods, flow, versions, inputs } = useSuspenseQuery(partQuery(analysis, "record")).data;
  const libraries = Object.entries(versions).filter(([name]) => name !== "slidesage");
  const used = { ...settings, versions: libraries.map((entry) => entry.join(" ")) };
  const facts = Object.entries(used).map(([name, value]) => [labelOf(name), written(value)] as const);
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
