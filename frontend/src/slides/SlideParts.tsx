/** What a slide's card, its row and its dialogs share. */

import { Badge, Center, Group, Image, Loader, Overlay } from "@mantine/core";
import { useState } from "react";
import { number } from "../wording";
import { FLAGS, hasInk, isBlocking, type Flag } from "./flags";
import { isChecking, STATUSES, type Slide } from "./statuses";

export const area = (mm2: number) => `${number(mm2, mm2 < 10 ? 2 : 0)} mm²`;

export function describeTissue(slide: Slide): string {
  if (slide.tissue_mm2 === null) return "Reading its scale and finding its tissue.";
  return `${area(slide.tissue_mm2)} of tissue${hasInk(slide) ? ` · ${area(slide.ink_mm2 ?? 0)} of pen left out` : ""}`;
}

interface PictureProps {
  slide: Slide;
  mask?: boolean;
  height: number | string;
  alt: string;
}

/** The last picture stays while the slide is checked again, so that the next can be compared with it. */
export function Picture({ slide, mask, height, alt }: PictureProps) {
  const latest = (mask && slide.contact_print_url) || slide.thumbnail_url;
  const [url, setUrl] = useState(latest);
  if (url !== latest && !isChecking(slide)) setUrl(latest);
  const { icon: Icon } = STATUSES[slide.status];
  return (
    <Center h={height} bg="var(--well)" c="dimmed" pos="relative">
      {url && <Image src={url} alt={alt} h="100%" fit="contain" loading="lazy" />}
      {!url && !isChecking(slide) && <Icon size={28} stroke={1.3} />}
      {isChecking(slide) && (
        <Overlay center color="var(--well)" zIndex={0}>
          <Loader size="sm" color="gray" />
        </Overlay>
      )}
    </Center>
  );
}

export function Badges({ slide, flags }: { slide: Slide; flags: Flag[] }) {
  const { label, color, icon: Icon } = STATUSES[slide.status];
  return (
    <Group gap={4}>
      {!(slide.status === "ok" && flags.some(isBlocking)) && (
        <Badge color={color} leftSection={<Icon size={13} />}>
          {label}
        </Badge>
      )}
      {flags.map(({ kind, text }) => (
        <Badge key={kind} color={FLAGS[kind].color} title={text}>
          {FLAGS[kind].label}
        </Badge>
      ))}
    </Group>
  );
}
