import { lazy } from "react";
import type { RouteObject } from "react-router";
import { StudyFormScreen } from "./studies/StudyFormScreen";
import { StudyScreen } from "./studies/StudyScreen";

const MapScreen = lazy(async () => ({ default: (await import("./viewer/MapScreen")).MapScreen }));
const OutlinesScreen = lazy(async () => ({ default: (await import("./viewer/OutlinesScreen")).OutlinesScreen }));

/** Within a cohort, the screens that open from its Morphometry tab. */
export const morphometryScreens: RouteObject[] = [
  { path: "morphometry/slides/:slideId", Component: OutlinesScreen },
  { path: "morphometry/studies/new", Component: StudyFormScreen },
  { path: "morphometry/studies/:studyId", Component: StudyScreen },
  { path: "morphometry/studies/:studyId/edit", Component: StudyFormScreen },
  { path: "morphometry/studies/:studyId/slides/:slideId", Component: MapScreen },
];
