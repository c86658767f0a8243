import { createContext, use } from "react";
import type { Schemas } from "../api/client";
import type { Layers } from "./layers/layer";

export interface Model {
  analysis: Schemas["AnalysisOut"];
  results: Schemas["ResultsOut"];
}

/** What all the panes share. */
export interface Shared {
  /** Once the results of the analysis in the address have come. */
  model?: Model;
  layers: Layers;
  /** The pane that the panel, the toolbar and the keys work on. */
  active: number;
  /** What a press on the slide does. */
  tool: string;
  setTool: (tool: string) => void;
}

/** The tool that moves the slide and picks patches. */
export const HAND = "hand";

export const ViewerContext = createContext<Shared | undefined>(undefined);

export function useViewer(): Shared {
  const shared = use(ViewerContext);
  if (!shared) throw new Error("This is not within the viewer.");
  return shared;
}
