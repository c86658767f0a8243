import { Input, SegmentedControl, Slider, Switch } from "@mantine/core";
import { useThrottledCallback } from "@mantine/hooks";
import { useState } from "react";
import type { Scope } from "./layer";

/** Safari refuses more than 100 changes of the address in ten seconds. */
const BETWEEN_CHANGES_MS = 120;

interface Props {
  label: string;
  value: number;
  max?: number;
  onChange: (value: number) => void;
}

/** From 0 to 100, for a value that the address holds. */
export function PercentSlider({ label, value, max = 100, onChange }: Props) {
  const [dragged, setDragged] = useState<{ to: number; from: number }>();
  const throttled = useThrottledCallback(onChange, BETWEEN_CHANGES_MS);
  const [moving, setMoving] = useState(false);
  const shown = dragged && (moving || dragged.from === value) ? dragged.to : value;
  if (dragged && !moving && dragged.from !== value) setDragged(undefined);
  return (
    <Input.Wrapper label={`${label}: ${shown}%`} labelElement="div">
      <Slider
        thumbLabel={label}
        label={null}
        max={max}
        value={shown}
        onChange={(to) => {
          setDragged({ to, from: value });
          setMoving(true);
          throttled(to);
        }}
        onChangeEnd={() => setMoving(false)}
      />
    </Input.Wrapper>
  );
}

export function ScopeChoice({ value, onChange }: { value: Scope; onChange: (scope: Scope) => void }) {
  return (
    <SegmentedControl
      aria-label="Colour scale"
      size="xs"
      flex="none"
      data={[
        { value: "slide", label: "Within this slide" },
        { value: "cohort", label: "Across the cohort" },
      ]}
      value={value}
      onChange={(scope) => onChange(scope as Scope)}
    />
  );
}

export function SmoothSwitch({ value, onChange }: { value: boolean; onChange: (smooth: boolean) => void }) {
  return <Switch label="Smooth" checked={value} onChange={({ target }) => onChange(target.checked)} />;
}
