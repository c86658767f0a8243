import { Button } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { answer, api } from "../api/client";
import { inCohort } from "../api/queries";
import { useCohort } from "../cohort/useCohort";
import { FileDrop } from "../components/FileDrop";
import { FolderDialog } from "../folders/FolderDialog";
import { notePassedOver } from "../uploads/passedOver";
import { PassedOverList } from "../uploads/PassedOverList";
import { uploadSlides } from "../uploads/slides";
import type { Slide } from "./statuses";

export function AddSlides({ slides }: { slides: Slide[] }) {
  const { cohort } = useCohort();
  const [browsing, { open, close }] = useDisclosure();

  const upload = useMutation({ mutationFn: (files: File[]) => uploadSlides(cohort.id, files, slides) });
  const addInPlace = (paths: string[]) =>
    answer(api.POST("/api/v1/cohorts/{cohort_id}/slides", { ...inCohort(cohort.id), body: { paths } }));
  const addAnyway = useMutation({ mutationFn: addInPlace });

  async function addFromServer(paths: string[]) {
    await addInPlace(paths);
    const passedOver = await answer(api.POST("/api/v1/folders/passed-over", { body: { paths } }));
    notePassedOver(cohort.id, passedOver, (path) => addAnyway.mutate([path]));
  }

  return (
    <>
      <FileDrop
        title="Drop slides, folders or a zip here"
        hint="SVS, NDPI, TIFF and more. For MRXS, VMS or DICOM, give the whole folder. A large cohort is best read from the server."
        pickFiles="Choose slides"
        pickFolder="Choose a folder"
        onFiles={(files) => files.length && upload.mutate(files)}
      >
        <Button variant="default" onClick={open}>
          Add from the server
        </Button>
      </FileDrop>
      <PassedOverList cohortId={cohort.id} />
      {browsing && (
        <FolderDialog
          title="Add slides from the server"
          hint="Tick slides, or add a whole folder with its sub-folders. They are read in place, and never changed."
          kind="slides"
          noun="slide"
          action={addFromServer}
          onClose={close}
        />
      )}
    </>
  );
}
