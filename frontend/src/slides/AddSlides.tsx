import { Button } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { notifications } from "@mantine/notifications";
import { answer, api } from "../api/client";
import { inCohort } from "../api/queries";
import { useCohort } from "../cohort/useCohort";
import { FileDrop } from "../components/FileDrop";
import { FolderDialog } from "../folders/FolderDialog";
import { addUploads } from "../uploads/queue";
import { count } from "../wording";
import type { Slide } from "./statuses";

export function AddSlides({ slides }: { slides: Slide[] }) {
  const { cohort } = useCohort();
  const [browsing, { open, close }] = useDisclosure();

  /** A folder that is dropped again after an interruption holds slides that have arrived already. */
  function upload(files: File[]) {
    const isHere = (file: File) =>
      slides.some((slide) => slide.size_bytes === file.size && file.name.startsWith(`${slide.name}.`));
    const missing = files.filter((file) => !isHere(file));
    const skipped = files.length - missing.length;
    if (skipped) notifications.show({ message: `Skipped ${count(skipped, "slide")} that the cohort already has.` });
    addUploads({ cohortId: cohort.id }, missing);
  }

  return (
    <>
      <FileDrop
        title="Drop slides or folders here"
        hint="SVS, NDPI, TIFF and other scanner formats. A large cohort is best read in place, from the server."
        pickFiles="Choose slides"
        onFiles={upload}
      >
        <Button variant="default" onClick={open}>
          Add from the server
        </Button>
      </FileDrop>
      {browsing && (
        <FolderDialog
          title="Add slides from the server"
          hint="Tick slides, or add a whole folder with its sub-folders. They are read in place, and never changed."
          kind="slides"
          noun="slide"
          action={(paths) =>
            answer(api.POST("/api/v1/cohorts/{cohort_id}/slides", { ...inCohort(cohort.id), body: { paths } }))
          }
          onClose={close}
        />
      )}
    </>
  );
}
