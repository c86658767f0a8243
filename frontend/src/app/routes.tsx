import { lazy } from "react";
import type { RouteObject } from "react-router";
import { AnalysisFormScreen } from "../analysis-form/AnalysisFormScreen";
import { AnalysisScreen } from "../analysis/AnalysisScreen";
import { AnalysesTab } from "../cohort/AnalysesTab";
import { CohortScreen, ToNextStep } from "../cohort/CohortScreen";
import { InputsTab } from "../cohort/InputsTab";
import { ExampleScreen } from "../example/ExampleScreen";
import { HomeScreen } from "../home/HomeScreen";
import { ModelsScreen } from "../models/ModelsScreen";
import { MorphometryTab } from "../morphometry/MorphometryTab";
import { morphometryScreens } from "../morphometry/routes";
import { OutcomeScreen } from "../outcomes/OutcomeScreen";
import { OutcomesTab } from "../outcomes/OutcomesTab";
import { PatientScreen } from "../patient/PatientScreen";
import { StudyFormScreen } from "../study/StudyFormScreen";
import { StudyScreen } from "../study/StudyScreen";
import { NotFound } from "./NotFound";
import { Shell } from "./Shell";

const ViewerScreen = lazy(async () => ({ default: (await import("../viewer/ViewerScreen")).ViewerScreen }));

export const routes: RouteObject[] = [
  {
    Component: Shell,
    children: [
      { index: true, Component: HomeScreen },
      { path: "models", Component: ModelsScreen },
      { path: "studies/new", Component: StudyFormScreen },
      { path: "studies/:studyId", Component: StudyScreen },
      {
        path: "cohorts/:cohortId",
        children: [
          {
            Component: CohortScreen,
            children: [
              { index: true, Component: ToNextStep },
              { path: "slides", Component: InputsTab },
              { path: "outcomes", Component: OutcomesTab },
              { path: "analyses", Component: AnalysesTab },
              { path: "morphometry", Component: MorphometryTab },
            ],
          },
          { path: "example", Component: ExampleScreen },
          { path: "slides/:slideId", Component: ViewerScreen },
          { path: "outcomes/new", Component: OutcomeScreen },
          { path: "outcomes/:outcomeSetId", Component: OutcomeScreen },
          { path: "analyses/new", Component: AnalysisFormScreen },
          { path: "analyses/:analysisId", Component: AnalysisScreen },
          { path: "analyses/:analysisId/patient", Component: PatientScreen },
          { path: "analyses/:analysisId/edit", Component: AnalysisFormScreen },
          ...morphometryScreens,
        ],
      },
      { path: "*", Component: NotFound },
    ],
  },
];
