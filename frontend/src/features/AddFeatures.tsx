import { Button } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { notifications } from "@mantine/notifications";
import { useMutation } from "@tanstack/react-query";
import { useCohort } from "../cohort/useCohort";
import { FileDrop } from "../components/FileDrop";
import { FolderDialog } from "../folders/FolderDialog";
import { addUploads } from "../uploads/queue";
import { count } from "../wording";
import { createSet, deleteSet, importFiles, type FeatureSet } from "./sets";

const FIRST_NAME = "Imported features";

/** Without a set, the first files create one. */
export function AddFeatures({ featureSet }: { featureSet?: FeatureSet }) {
  const { cohort } = useCohort();
  const [browsing, { open, close }] = useDisclosure();
  const target = async () => featureSet ?? (await createSet(cohort.id, FIRST_NAME));

  const uploading = useMutation({
    async mutationFn(files: File[]) {
      const { id, files: present } = await target();
      // A folder that is dropped again after an interruption holds files that have arrived already.
      const arrived = new Set(present.filter(({ status }) => status !== "refused").map(({ name }) => name));
      const missing = files.filter(({ name }) => !arrived.has(name.replace(/\.[^.]*$/, "")));
      const skipped = files.length - missing.length;
      if (skipped) notifications.show({ message: `Skipped ${count(skipped, "file")} that the set already has.` });
      addUploads({ cohortId: cohort.id, featureSetId: id }, missing);
    },
  });

  async function fromServer(paths: string[]) {
    const { id } = await target();
    try {
      await importFiles(id, paths);
    } catch (error) {
      if (!featureSet) await deleteSet(id);
      throw error;
    }
  }

  return (
    <>
      <FileDrop
        title={featureSet?.files.length ? "Drop more feature files here" : "Drop feature files here"}
        hint="One for each slide: .h5, .npy or .zarr.zip. Add .pt files and .zarr folders from the server."
        pickFiles="Choose feature files"
        busy={uploading.isPending}
        onFiles={(files) => files.length && uploading.mutate(files)}
      >
        <Button variant="default" onClick={open}>
          Add from the server
        </Button>
      </FileDrop>
      {browsing && (
        <FolderDialog
          title="Add features from the server"
          hint="Tick files, or add a whole folder with its sub-folders. They are copied, and never changed."
          kind="features"
          action={fromServer}
          onClose={close}
        />
      )}
    </>
  );
}
