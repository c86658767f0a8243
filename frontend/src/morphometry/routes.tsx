import { lazy } from "react";
import type { RouteObject } from "react-router";
import { ScreensFor } from "../sharing/For";
import { FusionFormScreen } from "./fusions/FusionFormScreen";
import { FusionScreen } from "./fusions/FusionScreen";

const MapScreen = lazy(async () => ({ default: (await import("./viewer/MapScreen")).MapScreen }));

/** Within a cohort, the screens that open from its Morphometry tab. */
export const morphometryScreens: RouteObject[] = [
  { path: "morphometry/fusions/:fusionId", Component: FusionScreen },
  {
    element: <ScreensFor role="editor" />,
    children: [
      { path: "morphometry/fusions/new", Component: FusionFormScreen },
      { path: "morphometry/fusions/:fusionId/edit", Component: FusionFormScreen },
    ],
  },
  { path: "morphometry/fusions/:fusionId/slides/:slideId", Component: MapScreen },
];
