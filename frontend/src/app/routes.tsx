import { useRouteError, type RouteObject } from "react-router";
import { AccountScreen } from "../accounts/AccountScreen";
import { PeopleScreen } from "../accounts/PeopleScreen";
import { AnalysisFormScreen } from "../analysis-form/AnalysisFormScreen";
import { AnalysisScreen } from "../analysis/AnalysisScreen";
import { cohortQuery, slideQuery } from "../api/queries";
import { queryClient } from "../api/queryClient";
import { CohortLogScreen, ServerLogScreen } from "../audit/LogScreens";
import { BinScreen } from "../bin/BinScreen";
import { AnalysesTab } from "../cohort/AnalysesTab";
import { CohortScreen, ToNextStep } from "../cohort/CohortScreen";
import { InputsTab } from "../cohort/InputsTab";
import { forgetFailures, Loading } from "../components/Boundary";
import { ExampleScreen } from "../example/ExampleScreen";
import { HomeScreen } from "../home/HomeScreen";
import { ModelsScreen } from "../models/ModelsScreen";
import { MorphometryTab } from "../morphometry/MorphometryTab";
import { morphometryScreens } from "../morphometry/routes";
import { OperationsScreen } from "../operations/OperationsScreen";
import { OutcomeScreen } from "../outcomes/OutcomeScreen";
import { OutcomesTab } from "../outcomes/OutcomesTab";
import { PatientScreen } from "../patient/PatientScreen";
import { PurgeScreen } from "../purging/PurgeScreen";
import { JoinScreen } from "../session/JoinScreen";
import { ScreensFor } from "../sharing/For";
import { StudyFormScreen } from "../study/StudyFormScreen";
import { StudyScreen } from "../study/StudyScreen";
import { NotFound } from "./NotFound";
import { Shell } from "./Shell";

/** Its code and its data come side by side, and outside Suspense, which would hold the tissue back for 300 ms. */
const viewer: RouteObject = {
  path: "slides/:slideId",
  lazy: { Component: async () => (await import("../viewer/ViewerScreen")).ViewerScreen },
  loader: ({ params: { cohortId, slideId } }) =>
    Promise.all([
      queryClient.prefetchQuery({ ...cohortQuery(cohortId!), staleTime: Infinity }),
      queryClient.prefetchQuery({ ...slideQuery(slideId!), staleTime: Infinity }),
    ]).then(forgetFailures),
  shouldRevalidate: () => false,
  hydrateFallbackElement: <Loading height="70vh" />,
  // On to the shell's boundary, which has words for it.
  ErrorBoundary: function Rethrow() {
    throw useRouteError();
  },
};

export const routes: RouteObject[] = [
  { path: "join", Component: JoinScreen },
  {
    Component: Shell,
    children: [
      { index: true, Component: HomeScreen },
      { path: "account", Component: AccountScreen },
      { path: "people", Component: PeopleScreen },
      { path: "audit-log", Component: ServerLogScreen },
      { path: "bin", Component: BinScreen },
      { path: "server", Component: OperationsScreen },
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
          viewer,
          { path: "outcomes/:outcomeSetId", Component: OutcomeScreen },
          { path: "analyses/:analysisId", Component: AnalysisScreen },
          { path: "analyses/:analysisId/patient", Component: PatientScreen },
          {
            element: <ScreensFor role="owner" />,
            children: [
              { path: "audit-log", Component: CohortLogScreen },
              { path: "purge", Component: PurgeScreen },
            ],
          },
          {
            element: <ScreensFor role="editor" />,
            children: [
              { path: "outcomes/new", Component: OutcomeScreen },
              { path: "analyses/new", Component: AnalysisFormScreen },
              { path: "analyses/:analysisId/edit", Component: AnalysisFormScreen },
            ],
          },
          ...morphometryScreens,
        ],
      },
      { path: "*", Component: NotFound },
    ],
  },
];
