import {
  IconArrowBackUp,
  IconArrowForwardUp,
  IconOvalVertical,
  IconPointer,
  IconPolygon,
  IconRectangle,
  IconScribble,
} from "@tabler/icons-react";
import { useEffect } from "react";
import { useQueryParams } from "../app/address";
import { useMay } from "../sharing/roles";
import { useStore } from "../store";
import { useViewer } from "../viewer/context";
import { useStage } from "../viewer/stage/context";
import { viewOf } from "../viewer/stage/geometry";
import { useCommands } from "../viewer/tools/commands";
import { ToolButton } from "../viewer/tools/ToolButton";
import { commandsOf, ToolChoice, type Take } from "../viewer/tools/ToolChoice";
import { choice, DRAWING_TOOLS, SELECT, useChoice } from "./choice";
import { moved } from "./geometry";
import { histories, redo, undo } from "./history";
import { reshaped } from "./region";

const TOOLS = [
  { tool: SELECT, label: "Select and edit", keys: ["v"], Icon: IconPointer },
  { tool: "polygon", label: "Polygon", keys: ["g"], Icon: IconPolygon },
  { tool: "freehand", label: "Freehand", keys: ["d"], Icon: IconScribble },
  { tool: "rectangle", label: "Rectangle", keys: ["r"], Icon: IconRectangle },
  { tool: "ellipse", label: "Ellipse", keys: ["e"], Icon: IconOvalVertical },
];

const NUDGE_PX = 5;
const NUDGES = { Left: [-1, 0], Right: [1, 0], Up: [0, -1], Down: [0, 1] } as const;

export function RegionTools() {
  const { setTool } = useViewer();
  const [, change] = useQueryParams<"tab">();
  function take(tool: string) {
    setTool(tool);
    change({ tab: "regions" });
  }
  return useMay("editor") ? <EditorsTools take={take} /> : <ViewersTools take={take} />;
}

function ViewersTools({ take }: { take: Take }) {
  const tools = [{ ...TOOLS[0]!, label: "Select" }];
  useCommands("Regions", commandsOf(tools, take));
  return <ToolChoice tools={tools} take={take} />;
}

function EditorsTools({ take }: { take: Take }) {
  const [{ slide, viewer }, { tool: present }] = [useStage(), useViewer()];
  const { chosen, put, remove } = useChoice();
  const history = useStore(histories)[slide.id];
  // Putting the tool down gives up a redrawing, or the next new shape would take the selected one's place.
  useEffect(() => {
    const own = choice.get();
    if (own?.redrawing && !DRAWING_TOOLS.includes(present)) choice.set({ ...own, redrawing: false });
  }, [present]);

  function nudge([x, y]: readonly [number, number]) {
    if (!chosen || chosen.role === "rejected") return;
    const by = viewOf(viewer)
      .matrix.inverse()
      .transformPoint({ x: NUDGE_PX * x, y: NUDGE_PX * y, w: 0 });
    put(reshaped(chosen, moved(chosen.polygons, [by.x, by.y])), `nudge ${chosen.id}`);
  }
  useCommands("Regions", [
    ...commandsOf(TOOLS, take),
    // A Mac's delete key is Backspace, which takes back a vertex while a polygon is drawn.
    { keys: present === "polygon" ? ["Delete"] : ["Delete", "Backspace"], label: "Delete or reject", run: remove },
    { keys: ["mod+z"], label: "Undo", run: () => undo(slide.id) },
    { keys: ["mod+shift+z", "mod+y"], label: "Redo", run: () => redo(slide.id) },
    ...Object.entries(NUDGES).map(([way, by]) => ({
      keys: [`mod+Arrow${way}`],
      label: `Nudge ${way.toLowerCase()}`,
      run: () => nudge(by),
    })),
  ]);
  return (
    <>
      <ToolChoice tools={TOOLS} take={take} />
      <ToolButton
        label="Undo"
        shortcut="Ctrl Z"
        Icon={IconArrowBackUp}
        disabled={!history?.done.length}
        onClick={() => undo(slide.id)}
      />
      <ToolButton
        label="Redo"
        shortcut="Ctrl Y"
        Icon={IconArrowForwardUp}
        disabled={!history?.undone.length}
        onClick={() => redo(slide.id)}
      />
    </>
  );
}
