/** An entry in words. The log itself has the name of a route, or a few words such as "invite a person". */

import { count } from "../wording";
import type { Entry } from "./reading";

/** NAME is the entry's, in quotes, and PERSON the same without. FILE ends its address. */
const SENTENCES: Record<string, string> = {
  "create cohort": "created the cohort NAME",
  "change cohort": "changed the name or the stain of the cohort NAME",
  "delete cohort": "deleted the cohort NAME",
  "share as viewer": "made PERSON a viewer",
  "share as editor": "made PERSON an editor",
  "share as owner": "made PERSON an owner",
  "stop sharing": "ended the access of PERSON",
  "leave cohort": "left the cohort",
  "make an administrator": "made PERSON an administrator",
  "remove an administrator": "made PERSON an ordinary member",
  "hand over": "handed over the cohorts of a disabled account",
  "download log": "downloaded the server's audit log",
  "download cohorts log": "downloaded the cohort's audit log",

  "begin upload": "began to upload a file",
  "abandon upload": "gave up an upload",
  "import slides": "added slides from the server",
  "relink slides": "pointed SLIDES to a new place",
  "check slides": "checked SLIDES again",
  "check slide": "checked SLIDES again",
  "remove slides": "removed SLIDES",
  "remove slide": "removed SLIDES",
  "set scales": "set the scale of SLIDES",
  "set scale": "set the scale of SLIDES",
  "read scale table": "sent a table of scales",
  "choose segmenter": "changed how tissue is found",
  "set cohorts tissue": "adjusted the tissue of all slides",
  "set slides tissue": "adjusted the tissue of SLIDES",
  "change regions": "changed the regions on SLIDES",
  "export regions": "downloaded the regions on SLIDES",

  "import features": "added files to the feature set NAME",
  "confirm outcomes": "added an outcome",
  "replace outcomes": "changed the outcome NAME",
  "add example": "added an image to the concept NAME",

  "run again": "ran the analysis NAME again",
  download: "downloaded FILE of the analysis NAME",
  "keep model": "kept a copy of the model of the analysis NAME",
  "ask questions": "chose the columns to set beside the analysis NAME",
  "try concept": "tried a concept in the analysis NAME",
  "discard try": "removed a tried concept from the analysis NAME",
  "judge patch": "marked a patch as right or wrong in the analysis NAME",
  "add to a study": "added the analysis NAME to a study",
  "download of a study": "downloaded a study that holds the analysis NAME",
  "download of study": "downloaded FILE of the study NAME",

  "import outlines": "added outlines from the server",
  "upload outlines": "uploaded outlines",
  "choose layer classes": "chose what a layer of outlines holds",
  "scale outlines": "scaled a file of outlines",
  "change measurement": "changed how structures are measured",
  "start measurement": "started the measurement",
  "cancel measurement": "cancelled the measurement",
  "download measured": "downloaded FILE of the measurement",
  "add handcrafted file": "added a file to the handcrafted table NAME",
  "download fusion file": "downloaded FILE of the fusion study NAME",

  "download encoder": "started the download of the encoder NAME",
  "cancel download": "cancelled the download of the encoder NAME",
  "store token": "stored a Hugging Face token",
  "forget token": "removed the Hugging Face token",
};

const VIEWS: Record<string, string> = {
  cohort: "viewed the cohort",
  slide: "viewed SLIDES",
  patient: "viewed a patient's page in the analysis NAME",
};

const IRREGULAR: Record<string, string> = { make: "made", withdraw: "withdrew", cancel: "cancelled" };

const past = (verb: string) => IRREGULAR[verb] ?? verb.replace(/e?$/, "ed");

/** For what has no sentence of its own: "start analysis" becomes "started the analysis NAME". */
function composed({ action, what, name, request, slides }: Entry): string {
  if (action === "refused") return `failed to ${what}${name ? " as PERSON" : ""}`;
  const [, verb = "", thing = "", end = ""] = /^(\S+) ?(.*?)( for good)?$/.exec(
    action === "viewed" ? `view ${what}` : what,
  )!;
  if (/^(an?|their|in|out)\b/.test(thing)) return `${past(verb)} ${thing}${name ? ": PERSON" : ""}`;
  // What is made within a cohort is recorded under the cohort's name.
  const named = name && !/\/cohorts\/[^/]+\//.test(request ?? "");
  const noun = thing === "fusion" ? "fusion study" : thing;
  const which = named ? `the ${noun} NAME` : `${/^[aeiou]/.test(thing) ? "an" : "a"} ${noun}`;
  return `${past(verb)} ${which}${end}${slides.length ? ", on SLIDES" : ""}`;
}

const SLIDES_NAMED = 3;

function slidesIn({ slides }: Entry): string {
  const names = slides.slice(0, SLIDES_NAMED).map((name) => `“${name}”`);
  if (slides.length < 2) return names[0] ? `the slide ${names[0]}` : "slides";
  return `${count(slides.length, "slide")} (${[...names, ...(slides.length > SLIDES_NAMED ? ["…"] : [])].join(", ")})`;
}

/** It follows the person's name. */
export function sentenceOf(entry: Entry): string {
  const { action, what, name, request } = entry;
  const parts = { NAME: `“${name}”`, PERSON: name, SLIDES: slidesIn(entry), FILE: request?.split("/").at(-1) };
  const sentence = (action === "viewed" ? VIEWS : SENTENCES)[what] ?? composed(entry);
  return `${sentence.replace(/NAME|PERSON|SLIDES|FILE/g, (part) => parts[part as keyof typeof parts] ?? "")}.`;
}
