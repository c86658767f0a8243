import { Image } from "@mantine/core";
import { files } from "../links";
import type { Sample } from "./useSamples";

interface Props {
  sample: Sample;
  /** The definition, the thresholds and what to show. */
  how: Record<string, string | number>;
  alt: string;
}

export function SamplePicture({ sample: { slideId, key, number }, how, alt }: Props) {
  const src = files.sample(slideId, key, number, how);
  return (
    <Image src={src} alt={alt} loading="lazy" fit="contain" radius="sm" bg="var(--well)" style={{ aspectRatio: 1 }} />
  );
}
