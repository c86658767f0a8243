import type OpenSeadragon from "openseadragon";
import { createContext, use } from "react";
import type { Slide } from "../../slides/statuses";
import type { Store } from "../../store";
import type { Legend } from "../legend/legends";

/** One pane, once its slide is open. */
export interface Stage {
  /** From 0. */
  pane: number;
  slide: Slide;
  viewer: OpenSeadragon.Viewer;
  legends: Store<Legend[]>;
}

export const StageContext = createContext<Stage | undefined>(undefined);

/** Within a pane it is that pane, and in the panel or the toolbar it is the active one. */
export function useStage(): Stage {
  const stage = use(StageContext);
  if (!stage) throw new Error("No slide is open here.");
  return stage;
}
