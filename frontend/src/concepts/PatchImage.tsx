import { Anchor, Image } from "@mantine/core";
import { Link } from "react-router";
import type { Schemas } from "../api/client";
import classes from "./PatchImage.module.css";

export function PatchImage({ patch, to, faint }: { patch: Schemas["Patch"]; to?: string; faint?: boolean }) {
  const label = `Patch from ${patch.patient}`;
  const image = (
    <Image
      src={patch.image_url}
      alt={label}
      title={patch.patient}
      data-ignored={patch.little_attention || undefined}
      opacity={faint ? 0.3 : undefined}
      radius="sm"
      bg="var(--well)"
      loading="lazy"
      className={classes.image}
    />
  );
  if (!to) return image;
  return (
    <Anchor component={Link} to={to} className={classes.link}>
      {image}
    </Anchor>
  );
}
