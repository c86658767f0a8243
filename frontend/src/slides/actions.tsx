/** What can be done to one slide or to many. Each opens a dialog. */

import { Text } from "@mantine/core";
import { notifications } from "@mantine/notifications";
import { answer, api } from "../api/client";
import { inCohort } from "../api/queries";
import { BinNote } from "../bin/BinNote";
import { useCohort } from "../cohort/useCohort";
import { ActionDialog } from "../components/dialogs";
import { FolderDialog } from "../folders/FolderDialog";
import { count } from "../wording";
import { idsOf, named, type SlidesDialogProps } from "./chosen";
import { ScaleDialog } from "./ScaleDialog";
import type { Slide } from "./statuses";
import { TissueDialog } from "./TissueDialog";

const anySlide: (slide: Slide) => boolean = () => true;

export const ACTIONS = {
  scale: { label: "Set the scale", fits: anySlide, Dialog: ScaleDialog },
  tissue: { label: "Adjust the tissue", fits: anySlide, Dialog: TissueDialog },
  check: { label: "Check again", fits: anySlide, Dialog: CheckDialog },
  relink: { label: "Point to a new place", fits: (slide: Slide) => slide.in_place, Dialog: RelinkDialog },
  remove: { label: "Remove", fits: anySlide, Dialog: RemoveDialog },
};

export type Action = keyof typeof ACTIONS;
export type Act = (action: Action, slides: Slide[]) => void;

export const actionsFor = (slides: Slide[]) =>
  (Object.keys(ACTIONS) as Action[]).filter((action) => slides.some(ACTIONS[action].fits));

function CheckDialog({ slides, onClose }: SlidesDialogProps) {
  const { cohort } = useCohort();
  const check = () =>
    answer(api.POST("/api/v1/cohorts/{cohort_id}/slides/check", { ...inCohort(cohort.id), body: idsOf(slides) }));
  return (
    <ActionDialog title={`Check ${named(slides)} again?`} verb="Check again" action={check} onClose={onClose}>
      <Text size="sm">
        Each file is read as it is now. Where its content is the same, features and results stay. Where it is not,
        analyses that used it become out of date.
      </Text>
    </ActionDialog>
  );
}

function RelinkDialog({ slides, onClose }: SlidesDialogProps) {
  const { cohort } = useCohort();
  async function relink(paths: string[]) {
    const body = { ...idsOf(slides), paths };
    const { not_found } = await answer(
      api.POST("/api/v1/cohorts/{cohort_id}/slides/relink", { ...inCohort(cohort.id), body }),
    );
    const message = `No file was found there for ${count(not_found.length, "slide")}, such as “${not_found[0]}”.`;
    if (not_found.length) notifications.show({ color: "orange", message, autoClose: false });
  }
  return (
    <FolderDialog
      title={`Where ${slides.length > 1 ? "are" : "is"} ${named(slides)} now?`}
      hint="Open a folder, which is searched with its sub-folders, or tick files. A slide takes only a file with the same content, whatever its name, and keeps its features, results and maps."
      kind="slides"
      folderVerb="Look in this folder"
      tickedVerb="Look among these"
      action={relink}
      onClose={onClose}
    />
  );
}

function RemoveDialog({ slides, onClose }: SlidesDialogProps) {
  const { cohort } = useCohort();
  const inPlace = slides.filter((slide) => slide.in_place).length;
  const remove = () =>
    answer(api.POST("/api/v1/cohorts/{cohort_id}/slides/remove", { ...inCohort(cohort.id), body: idsOf(slides) }));
  return (
    <ActionDialog title={`Remove ${named(slides)}?`} verb="Remove" destructive action={remove} onClose={onClose}>
      <Text size="sm">
        {slides.length > 1 ? "They go" : "It goes"} to the bin, with any regions that were drawn, and analyses become
        out of date.
        {inPlace > 0 && ` ${count(inPlace, "file")} in the server's folders will stay there.`}
      </Text>
      <BinNote />
    </ActionDialog>
  );
}
