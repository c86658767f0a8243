import { Button, Group, Input, NumberInput, Select, Slider } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { Callout } from "../../components/Callout";
import { For } from "../../sharing/For";
import { changeFusion, startFusion } from "./actions";
import type { ResultsProps } from "./Explanation";
import { usePlace } from "./place";

const USUAL_P = [1, 0.1, 0.05, 0.01, 0.001, 0.0001, 0.00001];

export function CutoffControls({ fusion, results, embedding }: ResultsProps & { embedding: number }) {
  const { change, cutoffs } = usePlace(fusion);
  const [sliding, setSliding] = useState<number>();
  const fusing = useMutation({
    mutationFn: () =>
      changeFusion(fusion, { settings: { ...fusion.settings, cutoffs } }).then(({ id }) => startFusion(id)),
  });
  const moved = Object.entries(results.cutoffs).some(
    ([name, value]) => cutoffs[name as keyof typeof cutoffs] !== value,
  );
  const least = sliding ?? cutoffs.least_r;
  return (
    <>
      <Group gap="xl" align="flex-start">
        <Select
          label="Embedding"
          w={280}
          data={results.embeddings.map((label, position) => ({ value: String(position), label }))}
          value={String(embedding)}
          onChange={(embedding) => change({ embedding, dimension: null })}
        />
        <Input.Wrapper label={`Least |r|: ${least.toFixed(2)}`} labelElement="div" flex={1}>
          <Slider
            mt="sm"
            thumbLabel="Least |r|"
            label={null}
            min={0}
            max={1}
            step={0.01}
            value={least}
            onChange={setSliding}
            onChangeEnd={(value) => change({ least_r: String(value) })}
          />
        </Input.Wrapper>
        <Select
          label="Largest p"
          w={130}
          data={[...new Set([...USUAL_P, cutoffs.most_p])].toSorted((a, b) => b - a).map(String)}
          value={String(cutoffs.most_p)}
          onChange={(most_p) => change({ most_p })}
        />
        <NumberInput
          label="Most dimensions"
          w={150}
          min={1}
          max={100_000}
          allowDecimal={false}
          defaultValue={cutoffs.top}
          onChange={(top) => change({ top: String(top) })}
        />
      </Group>
      <Callout
        kind="note"
        action={
          <For role="editor">
            <Button size="xs" variant="default" loading={fusing.isPending} onClick={() => fusing.mutate()}>
              Fuse with these
            </Button>
          </For>
        }
      >
        {moved &&
          results.endpoint &&
          fusion.state !== "running" &&
          "The fusion study was run with other thresholds. Trying several until it looks best would flatter it."}
      </Callout>
    </>
  );
}
