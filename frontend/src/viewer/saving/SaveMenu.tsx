import { Menu } from "@mantine/core";
import { IconDownload } from "@tabler/icons-react";
import { useCohort } from "../../cohort/useCohort";
import { ExportItems } from "../../regions/ExportItems";
import { useViewer } from "../context";
import { coloured } from "../layers/colouring";
import { useLayer } from "../layers/useLayer";
import { useStage, type Stage } from "../stage/context";
import { useCommands } from "../tools/commands";
import { ToolButton } from "../tools/ToolButton";
import { mapAsGeoJson } from "./geojson";
import { snapshot } from "./snapshot";

export function SaveMenu({ stages }: { stages: Stage[] }) {
  const [{ cohort }, { slide }, { model }] = [useCohort(), useStage(), useViewer()];
  const { layer, map, placing, scope, threshold } = useLayer();
  const caption = [
    cohort.simulated && "Simulated data.",
    model?.results.first_look && "A first look, at a sample of patches.",
    model?.results.profile_caveat,
  ];
  const saveSnapshot = async () => save(await snapshot(stages, caption.filter(Boolean).join(" ")), slide.name, "png");
  function saveMap() {
    const { colouring } = coloured(layer, map!, placing!, scope, threshold / 100);
    save(mapAsGeoJson(slide, layer.title, map!, colouring), `${slide.name} ${layer.title}`, "geojson");
  }
  useCommands("Saving", [{ keys: ["s"], label: "Snapshot", run: () => void saveSnapshot() }]);
  return (
    <Menu>
      <Menu.Target>
        <ToolButton label="Save" Icon={IconDownload} />
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Item onClick={() => void saveSnapshot()}>Snapshot, as PNG</Menu.Item>
        <Menu.Item disabled={!map} onClick={saveMap}>
          The map as shown, for QuPath
        </Menu.Item>
        <ExportItems />
      </Menu.Dropdown>
    </Menu>
  );
}

function save(content: Blob, name: string, suffix: string) {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: `${name}.${suffix}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
