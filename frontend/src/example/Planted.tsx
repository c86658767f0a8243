import { Callout } from "../components/Callout";

export function Planted() {
  return (
    <Callout kind="note" title="These patients are simulated.">
      Necrosis was planted as adverse, and lymphocytes as favourable. The model is told neither: see whether it finds
      them. Other tissue can show in its profile too, but has no link with the real outcome.
    </Callout>
  );
}
