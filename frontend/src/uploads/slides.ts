/** From dropped files to uploads. The server says which are slides, and which belong together. */

import { notifications } from "@mantine/notifications";
import { answer, api, type Schemas } from "../api/client";
import { inCohort } from "../api/queries";
import { foldersOf } from "../components/FileDrop";
import { count } from "../wording";
import { notePassedOver } from "./passedOver";
import { addUploads } from "./queue";
import { tar } from "./tar";

const SUFFIX = /(\.ome)?\.[^.]+$/i;

export async function uploadSlides(cohortId: string, files: File[], slides: Schemas["SlideOut"][]) {
  const byPath = new Map<string, File[]>();
  for (const file of files) {
    const path = [...foldersOf(file), file.name].join("/");
    byPath.set(path, [...(byPath.get(path) ?? []), file]);
  }
  const at = (path: string) => byPath.get(path) ?? [];
  const body = { paths: [...byPath.keys()] };
  const plan = await answer(api.POST("/api/v1/cohorts/{cohort_id}/uploads/plan", { ...inCohort(cohortId), body }));
  const uploads = plan.bundles.flatMap(({ name, paths, packed }) => {
    const members = paths.flatMap((path) => at(path).map((file): [string, File] => [path, file]));
    return packed ? [tar(name, members)] : members.map(([, file]) => file);
  });

  // A folder that is dropped again after an interruption holds slides that have arrived already.
  const isHere = (file: File) =>
    plan.arrived.some(([name, size]) => size === file.size && name === file.name) ||
    slides.some((slide) => slide.size_bytes === file.size && slide.name === file.name.replace(SUFFIX, ""));
  const missing = uploads.filter((file) => !isHere(file));
  const skipped = uploads.length - missing.length;
  const message = `Skipped ${count(skipped, "slide")} that the cohort already has. To replace one, remove it first.`;
  if (skipped) notifications.show({ message });
  if (!uploads.length && !Object.keys(plan.passed_over).length)
    throw new Error("There are no slides among these files.");
  addUploads({ cohortId }, missing);
  notePassedOver(cohortId, plan.passed_over, (path) => addUploads({ cohortId }, at(path)));
}
