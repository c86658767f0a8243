import { SimpleGrid, Stack, Table, Text } from "@mantine/core";
import { useState } from "react";
import type { Schemas } from "../api/client";
import { Chart } from "../charts/Chart";
import { Paged } from "../components/Paged";
import { matches, SearchInput } from "../components/SearchInput";
import { Hint } from "../components/Section";
import { signed, smallP } from "./parts";
import { PickRow, Rows } from "./rows";

interface Props {
  detail: Schemas["Pairing"];
  onFeature: (name: string) => void;
  onSlide: (slideId: string) => void;
}

/** Every feature's correlation with a dimension or a score, beside the scatter of the chosen one. */
export function Pairs({ detail: { features, feature, scatter, slide_ids }, onFeature, onSlide }: Props) {
  const [search, setSearch] = useState("");
  if (!scatter) return <Hint>It is the same in all patients, so it goes with no feature.</Hint>;
  const chosen = features.find(({ name }) => name === feature);
  const found = features.filter(({ title }) => matches(title, search));
  return (
    <SimpleGrid cols={2} spacing="xl">
      <Stack gap="xs">
        <SearchInput label="Find a feature" initial="" onSearch={setSearch} />
        <Paged items={found} size={8}>
          {(shown) => (
            <Rows headings={{ Feature: null, r: 64, Patients: 76, q: 80 }}>
              {shown.map(({ name, title, r, patients, q }) => (
                <PickRow key={name} label={title} chosen={name === feature} onPick={() => onFeature(name)}>
                  <Table.Td>{signed(r)}</Table.Td>
                  <Table.Td>{patients}</Table.Td>
                  <Table.Td>{smallP(q)}</Table.Td>
                </PickRow>
              ))}
            </Rows>
          )}
        </Paged>
        <Hint>
          {found.length
            ? "A q under 0.05 is unlikely to be chance, allowing for the number of features."
            : "No feature's name has that in it."}
        </Hint>
      </Stack>
      <Stack gap={4}>
        <Text size="sm">
          <b>{chosen?.title}.</b> {chosen?.meaning}
        </Text>
        <Chart chart={scatter} onPick={(patient) => slide_ids[patient] && onSlide(slide_ids[patient])} />
        <Hint>{scatter.how_to_read}</Hint>
      </Stack>
    </SimpleGrid>
  );
}
