import { Anchor } from "@mantine/core";
import { modelsLink } from "../app/links";

/** Opens in another tab, so that a form that is half filled in is kept. */
export function ModelsLink({ view, children }: { view: Parameters<typeof modelsLink>[0]; children: string }) {
  return (
    <Anchor href={modelsLink(view)} target="_blank" inherit underline="always">
      {children}
    </Anchor>
  );
}
