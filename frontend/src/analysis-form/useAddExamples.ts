import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { answer, api, ApiError, rawBody } from "../api/client";
import { inCohort } from "../api/queries";
import { foldersOf } from "../components/FileDrop";

export interface Example {
  concept: string;
  file: File;
}

const REFUSED_FILE = [413, 422];

/** A concept is named by its sub-folder of what was dropped or, where concepts' own folders were dropped, by those. */
export const examplesIn = (files: File[]): Example[] =>
  files.flatMap((file) => {
    const [dropped, subfolder] = foldersOf(file);
    return dropped ? [{ concept: subfolder ?? dropped, file }] : [];
  });

/** Uploads images, creating their concepts as needed. Its result is why some were refused: one does not stop the rest. */
export function useAddExamples(cohortId: string, onFilled: (conceptId: string) => void) {
  const [progress, setProgress] = useState(0);
  const create = (name: string) =>
    answer(api.POST("/api/v1/cohorts/{cohort_id}/concepts", { ...inCohort(cohortId), body: { name } }));

  const adding = useMutation({
    async mutationFn(examples: Example[]) {
      if (!examples.length)
        return ["No sub-folders with images were found. Put each concept's images in a folder of its name."];
      const ids = new Map<string, string>();
      const refusals: string[] = [];
      for (const [position, { concept, file }] of examples.entries()) {
        setProgress(position / examples.length);
        const id = ids.get(concept) ?? (await create(concept)).id;
        ids.set(concept, id);
        try {
          await addImage(id, file);
          onFilled(id);
        } catch (error) {
          if (!(error instanceof ApiError && REFUSED_FILE.includes(error.status))) throw error;
          refusals.push(error.message);
        }
      }
      return refusals;
    },
  });
  return { add: adding.mutate, busy: adding.isPending, progress, refusals: adding.data ?? [], create };
}

const addImage = (concept_id: string, file: File) =>
  answer(
    api.POST("/api/v1/concepts/{concept_id}/images", {
      params: { path: { concept_id }, query: { name: file.name } },
      ...rawBody(file),
    }),
  );
