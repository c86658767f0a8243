import { Table } from "@mantine/core";
import { use } from "react";
import type { Schemas } from "../api/client";
import { Callout } from "../components/Callout";
import { Section } from "../components/Section";
import { Linked } from "../selection/useSelection";
import { Chart } from "./Chart";
import { howToSelect } from "./figure";
import classes from "./Panels.module.css";

type Shown = Schemas["Chart"] | Schemas["Table"];

/** A chart or a table, with its title and how to read it. */
export function Panel<Picked>({ panel, onPick }: { panel: Shown; onPick?: (picked: Picked) => void }) {
  const linked = use(Linked) && "data" in panel;
  return (
    <Section title={panel.title} hint={`${panel.how_to_read} ${linked ? howToSelect(panel) : ""}`}>
      {"layout" in panel ? <Chart chart={panel} onPick={onPick} /> : <ReadingTable table={panel} />}
    </Section>
  );
}

/** In two columns. `onPick` is for those charts whose points carry something. */
export function Panels<Picked>({ panels, onPick }: { panels: Shown[]; onPick?: (picked: Picked) => void }) {
  const carries = (panel: Shown) => "data" in panel && panel.data.some((trace) => trace.customdata);
  return (
    <div className={classes.columns}>
      {panels.map((panel) => (
        <Panel key={panel.title} panel={panel} onPick={carries(panel) ? onPick : undefined} />
      ))}
    </div>
  );
}

function ReadingTable({ table: { columns, rows, caveat } }: { table: Schemas["Table"] }) {
  return (
    <>
      <Callout kind="warning">{caveat}</Callout>
      <Table.ScrollContainer minWidth={300} type="native" tabIndex={0}>
        <Table className={classes.table} tabularNums verticalSpacing={5} data={{ head: columns, body: rows }} />
      </Table.ScrollContainer>
    </>
  );
}
