import { useSuspenseQueries } from "@tanstack/react-query";
import { analysesQuery, outcomeSetsQuery } from "../api/queries";
import { tallyFiles } from "../features/sets";
import { useMorphometryStep } from "../morphometry/standing";
import { useMay } from "../sharing/roles";
import { tally } from "../slides/statuses";
import { bytesOf, isUnderWay, useUploads } from "../uploads/queue";
import { count, percent } from "../wording";
import { isCurrent, listed, ofRuns, type Step } from "./standing";
import { useCohort } from "./useCohort";
import { useInputs } from "./useInputs";

/** What is done, what is running, and what the user should do next. The cohort opens at `first`. */
export function useSteps() {
  const [inputs, { outcomes, analyses, begun, results }, morphometry] = [
    useInputsStep(),
    useModelSteps(),
    useMorphometryStep(),
  ];
  // Morphometry is a path of its own, which can do without slides, outcomes or analyses.
  const onlyMorphometry = !begun && morphometry.begun;
  const order = onlyMorphometry ? [morphometry] : [inputs, outcomes, analyses, morphometry];
  const steps = [inputs, outcomes, analyses, morphometry];
  const busy = steps.find((step) => step.running);
  if (!useMay("editor")) {
    const first = begun ? analyses : onlyMorphometry ? morphometry : inputs;
    const look = inputs.done ? { text: "Look at what there is. No results are current yet.", to: first.to } : undefined;
    return {
      steps,
      first,
      todo: results ?? morphometry.results ?? look,
      idle: "Nothing, until an editor adds slides.",
    };
  }
  const next = order.find((step) => step.todo);
  const wait = busy ? undefined : onlyMorphometry ? morphometry.results : results;
  const idle = "Nothing, until the work under way is through.";
  return { steps, next, first: next ?? busy ?? analyses, todo: next?.todo ?? wait, idle };
}

function useInputsStep(): Step {
  const { cohort, links } = useCohort();
  const [{ slides, featureSets }, uploads] = [useInputs(cohort.id), useUploads(cohort.id)];
  const [{ ok, checking, needs_scale }, files] = [tally(slides), tallyFiles(featureSets)];
  const [uploading, failed] = [uploads.filter(isUnderWay), uploads.filter(({ state }) => state === "failed")];
  const unusable = slides.length - ok - checking + files.refused;
  const summary = listed({
    [files.ok ? (ok === 1 ? "slide" : "slides") : "ready"]: ok,
    [files.ok === 1 ? "feature file" : "feature files"]: files.ok,
    "not usable": unusable,
  });
  const running = listed({
    [`uploading, ${percent(bytesOf(uploads).share)}`]: uploading.length,
    "being checked": checking + files.checking,
  });
  const done = ok + files.ok > 0;

  function todo() {
    if (failed[0]) {
      const to = failed[0].featureSetId ? links.features : links.slides;
      return { text: `See why ${count(failed.length, "file")} did not arrive.`, to };
    }
    if (done || running) return undefined;
    if (needs_scale) return { text: "Confirm the slides' scale.", to: links.slides };
    if (unusable) return { text: "See why no file can be used.", to: slides.length ? links.slides : links.features };
    return { text: "Add whole-slide images, or features from another tool.", to: links.slides };
  }

  return {
    title: "Slides or features",
    to: links.slides,
    summary: summary || (running ? "None ready yet" : undefined),
    invitation: "Add whole-slide images",
    done,
    running,
    problem: listed({ "not uploaded": failed.length, "held for a scale": needs_scale }),
    todo: todo(),
  };
}

function useModelSteps() {
  const { cohort, links } = useCohort();
  const [{ data: sets }, { data: all }] = useSuspenseQueries({
    queries: [outcomeSetsQuery(cohort.id), analysesQuery(cohort.id)],
  });
  const [begun, current] = [all.length > 0, all.filter(isCurrent)];
  const settled = sets.length > 0 || begun;
  const none = begun ? "None; a trained model needs none" : undefined;
  const outcomes: Step = {
    title: "Outcomes",
    to: links.outcomes,
    summary: sets.length > 1 ? count(sets.length, "outcome") : (sets[0]?.name ?? none),
    invitation: "Add a follow-up table",
    done: settled,
    todo: settled
      ? undefined
      : { text: "Add a table of follow-up or labels, with a row for each patient.", to: links.outcomes },
  };

  const having = (state: string) => all.filter((analysis) => analysis.state === state).length;
  const summary = listed({ done: current.length, cancelled: having("cancelled"), "not started": having("new") });
  const analyses: Step = {
    title: "Analyses",
    to: links.analyses,
    summary: summary || (begun ? "No current results" : undefined),
    invitation: "Train and explain a model",
    done: current.length > 0,
    ...ofRuns(all.map((one) => ({ ...one, called: `“${one.name}”`, to: links.analysis(one.id) }))),
    ...(!begun && { todo: { text: "Train a model, and see what it relies on.", to: links.newAnalysis } }),
  };
  const latest = current.at(-1);
  const results = latest && { text: `Read the results of “${latest.name}”.`, to: links.analysis(latest.id) };
  return { outcomes, analyses, begun, results };
}
