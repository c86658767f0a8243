import { Anchor } from "@mantine/core";
import { Link } from "react-router";
import { useMorphometry } from "../morphometry/links";

export function ImportLink({ what }: { what: string }) {
  const { links } = useMorphometry();
  return (
    <Anchor component={Link} to={links.view("outlines")} size="sm">
      Import {what} for many slides
    </Anchor>
  );
}
