import { useSuspenseQueries } from "@tanstack/react-query";
import type { Schemas } from "../api/client";
import { analysesQuery, featureSetsQuery, outcomeSetsQuery, slidesQuery } from "../api/queries";
import { tallyFiles, type FeatureSet } from "../features/sets";
import { useMorphometryStep } from "../morphometry/standing";
import { tally } from "../slides/statuses";
import { isUnderWay, useUploads } from "../uploads/queue";
import { count, number } from "../wording";
import { useCohort } from "./useCohort";

export interface Step {
  title: string;
  to: string;
  summary: string;
  done: boolean;
  running: boolean;
}

/** What is done, what is running, and what the user should do next. */
export function useSteps() {
  const { cohort, links } = useCohort();
  const [slides, featureSets, outcomeSets, analyses] = useSuspenseQueries({
    queries: [
      slidesQuery(cohort.id),
      featureSetsQuery(cohort.id),
      outcomeSetsQuery(cohort.id),
      analysesQuery(cohort.id),
    ],
  });
  const uploading = useUploads(cohort.id).filter(isUnderWay).length;
  const steps: Step[] = [
    { title: "Slides or features", to: links.slides, ...inputsStep(slides.data, featureSets.data, uploading) },
    { title: "Outcomes", to: links.outcomes, ...outcomesStep(outcomeSets.data, analyses.data) },
    { title: "Analyses", to: links.analyses, ...analysesStep(analyses.data) },
  ];
  // Morphometry is a path of its own, and so never the next step.
  return { steps: [...steps, useMorphometryStep()], next: steps.find((step) => !step.done && !step.running) };
}

const listed = (counts: Record<string, number>) =>
  Object.entries(counts)
    .filter(([, value]) => value)
    .map(([label, value]) => `${number(value)} ${label}`)
    .join(" · ");

function inputsStep(slides: Schemas["SlideOut"][], featureSets: FeatureSet[], uploading: number) {
  const { ok, checking } = tally(slides);
  const files = tallyFiles(featureSets);
  const counts = {
    [files.ok ? (ok === 1 ? "slide" : "slides") : "ready"]: ok,
    [files.ok === 1 ? "feature file" : "feature files"]: files.ok,
    uploading,
    "being checked": checking + files.checking,
    "not usable": slides.length - ok - checking + files.refused,
  };
  return {
    summary: listed(counts) || "Add whole-slide images",
    done: ok + files.ok > 0,
    running: uploading + checking + files.checking > 0,
  };
}

function outcomesStep(outcomeSets: Schemas["OutcomeSetOut"][], analyses: Schemas["AnalysisOut"][]) {
  const { length } = outcomeSets;
  if (!length && analyses.length)
    return { summary: "None, which a trained model can do without", done: true, running: false };
  const summary = length > 1 ? count(length, "outcome") : (outcomeSets[0]?.name ?? "Add a follow-up table");
  return { summary, done: length > 0, running: false };
}

function analysesStep(analyses: Schemas["AnalysisOut"][]) {
  const having = (state: Schemas["AnalysisOut"]["state"]) => analyses.filter((analysis) => analysis.state === state);
  const current = having("done").filter((analysis) => !analysis.out_of_date).length;
  const summary = listed({
    done: current,
    running: having("running").length,
    "out of date": having("done").length - current,
    failed: having("failed").length,
    cancelled: having("cancelled").length,
    "not started": having("new").length,
  });
  return { summary: summary || "Train and explain a model", done: current > 0, running: having("running").length > 0 };
}
