import { Anchor } from "@mantine/core";
import { Link } from "react-router";
import { useMorphometry } from "../morphometry/links";
import { For } from "../sharing/For";

export function ImportLink({ what }: { what: string }) {
  const { links } = useMorphometry();
  return (
    <For role="editor">
      <Anchor component={Link} to={links.view("outlines")} size="sm">
        Import {what} for many slides
      </Anchor>
    </For>
  );
}
