/** Small pieces that several of morphometry's screens show. */

import { Anchor, Button, Card } from "@mantine/core";
import { IconRuler2 } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import type { Schemas } from "../api/client";
import { Chart } from "../charts/Chart";
import { Notice } from "../components/Notice";
import { Section } from "../components/Section";
import { useMay } from "../sharing/roles";
import { useMorphometry, type View } from "./links";

export const signed = (value: number) => `${value < 0 ? "−" : "+"}${Math.abs(value).toFixed(2)}`;

export const smallP = (p: number | null) => (p === null ? "" : p < 0.001 ? "< 0.001" : p.toFixed(3));

/** It leads to the next piece of work, so only editors have it. */
export function ViewButton({ to, quiet, children }: { to: View; quiet?: boolean; children: ReactNode }) {
  const { links } = useMorphometry();
  if (!useMay("editor")) return null;
  return (
    <Button component={Link} to={links.view(to)} variant={quiet ? "default" : "filled"} flex="none">
      {children}
    </Button>
  );
}

export function ViewLink({ to, children }: { to: View; children: ReactNode }) {
  const { links } = useMorphometry();
  return (
    <Anchor component={Link} to={links.view(to)} inherit>
      {children}
    </Anchor>
  );
}

/** `text` says what they are needed for. */
export function NoFeaturesYet({ text }: { text: string }) {
  return (
    <Card>
      <Notice icon={IconRuler2} title="No handcrafted features yet" text={text}>
        <ViewButton to="measurement">Measure the outlines</ViewButton>
        <ViewButton to="tables" quiet>
          Import a table
        </ViewButton>
      </Notice>
    </Card>
  );
}

interface ChartProps {
  chart: Schemas["Chart"];
  onPick?: (position: number) => void;
  actions?: ReactNode;
}

export function ChartSection({ chart, onPick, actions }: ChartProps) {
  return (
    <Section title={chart.title} hint={chart.how_to_read} actions={actions}>
      <Chart chart={chart} onPick={onPick} />
    </Section>
  );
}
