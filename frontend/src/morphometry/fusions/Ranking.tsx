import { SegmentedControl, Table } from "@mantine/core";
import type { Schemas } from "../../api/client";
import { Paged } from "../../components/Paged";
import { Section } from "../../components/Section";
import { signed, smallP } from "../parts";
import type { Fusion } from "../queries";
import { PickRow, Rows } from "../rows";
import { usePlace } from "./place";

type Dimension = Schemas["RankedDimension"];

interface Props {
  fusion: Fusion;
  dimensions: Dimension[];
  outcome?: string;
  onPick: (dimension: number) => void;
}

const ORDERS = [
  { value: "explainability", label: "Explainability" },
  { value: "relevance", label: "Relevance" },
];

const relevance = ({ auroc }: Dimension) => Math.abs((auroc ?? 0.5) - 0.5);

export function Ranking({ fusion, dimensions, outcome, onPick }: Props) {
  const { params, change } = usePlace(fusion);
  const order = outcome && params.order === "relevance" ? "relevance" : "explainability";
  const ranked = order === "relevance" ? dimensions.toSorted((a, b) => relevance(b) - relevance(a)) : dimensions;
  const relevanceHint = ` Relevance is how far its own AUROC for “${outcome}” is from 0.5; a q under 0.05 is unlikely to be chance.`;
  return (
    <Section
      title="Dimensions, ranked"
      hint={`Explainability is a dimension's strongest correlation with a feature, grey where it is not kept.${outcome ? relevanceHint : ""}`}
      actions={
        outcome && (
          <SegmentedControl aria-label="Rank by" data={ORDERS} value={order} onChange={(order) => change({ order })} />
        )
      }
    >
      <Paged key={order} items={ranked} size={10}>
        {(shown) => (
          <Rows
            headings={{ Dimension: 90, "Goes most with": null, r: 60, n: 44, ...(outcome && { AUROC: 70, q: 76 }) }}
          >
            {shown.map(({ dimension, kept, feature, r, patients, auroc, q }) => (
              <PickRow key={dimension} label={String(dimension)} onPick={() => onPick(dimension)}>
                <Table.Td c={kept ? undefined : "dimmed"}>{feature ?? "Nothing: it is constant"}</Table.Td>
                <Table.Td c={kept ? undefined : "dimmed"}>{r !== null && signed(r)}</Table.Td>
                <Table.Td>{patients}</Table.Td>
                {outcome && <Table.Td>{auroc?.toFixed(2)}</Table.Td>}
                {outcome && <Table.Td>{smallP(q)}</Table.Td>}
              </PickRow>
            ))}
          </Rows>
        )}
      </Paged>
    </Section>
  );
}
