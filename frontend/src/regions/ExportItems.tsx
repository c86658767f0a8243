import { Menu } from "@mantine/core";
import { useStage } from "../viewer/stage/context";
import { exportUrl } from "./queries";
import { useOutlines } from "./useOutlines";
import { useRegions } from "./useRegions";

/** The server writes the file, so it waits until the server has every change. */
export function ExportItems() {
  const [{ slide }, { regions, isSaving }, { overlay }] = [useStage(), useRegions(), useOutlines()];
  const link = (href: string, possible: unknown) =>
    possible && !isSaving ? { component: "a" as const, href, download: true } : { disabled: true };
  return (
    <>
      <Menu.Item {...link(exportUrl(slide.id), regions.length)}>Regions, for QuPath</Menu.Item>
      <Menu.Item {...link(exportUrl(slide.id, overlay?.key), overlay?.key)}>Regions and outlines, for QuPath</Menu.Item>
    </>
  );
}
