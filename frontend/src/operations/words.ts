/** The server's names for queues, jobs and causes, as an operator would say them. */

import type { Schemas } from "../api/client";

const QUEUES: Record<string, string> = {
  heavy: "Embedding and training",
  checks: "Checking files",
  concepts: "Typed concepts",
};

/** The usual ones. The others go by their own names, as in the logs. */
const KINDS: Record<string, string> = {
  survey: "Checking a slide",
  "hest-survey": "Checking a slide",
  unpacking: "Unpacking an archive",
  imported: "Importing features",
  encoder: "Loading an encoder",
  installation: "Installing an encoder",
  features: "Embedding a slide",
  terms: "Reading concepts",
  examples: "Embedding examples",
  model: "Training",
  chance: "Training on shuffled outcomes",
  predictions: "Predicting",
  application: "Applying a model",
  attended: "Explaining",
  profile: "Explaining",
  index: "Indexing patches",
  segmenter: "Training a segmenter",
  "predicted-outlines": "Predicting outlines",
  objects: "Measuring a slide",
};

const CAUSES: Record<NonNullable<Schemas["FailureOut"]["cause"]>, string> = {
  input: "A file or a setting cannot be used. The cohort's members are told why.",
  crash: "It killed its worker each time, perhaps for lack of memory.",
  disk: "The disk was full.",
  memory: "The machine ran out of memory.",
  unexpected: "A fault in SlideSage. Search the worker's log for the job's key.",
};

export const queueTitle = (queue: string) => QUEUES[queue] ?? queue;

export const kindTitle = (kind: string) =>
  KINDS[kind] ?? kind.charAt(0).toUpperCase() + kind.slice(1).replace(/-/g, " ");

export const causeOf = ({ cause }: Schemas["FailureOut"]) => (cause ? CAUSES[cause] : "Not recorded.");
