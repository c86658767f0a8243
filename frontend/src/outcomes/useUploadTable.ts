import { useMutation } from "@tanstack/react-query";
import { useNavigate } from "react-router";
import { answer, api, rawBody } from "../api/client";

/** Uploads the first of the files, and goes on to the address that `then` makes from the table's id. */
export function useUploadTable(cohort_id: string, then: (tableId: string) => string) {
  const navigate = useNavigate();
  const { mutate, isPending, error } = useMutation({
    mutationFn: (file: File) =>
      answer(
        api.POST("/api/v1/cohorts/{cohort_id}/tables", {
          params: { path: { cohort_id }, query: { name: file.name } },
          ...rawBody(file),
        }),
      ),
    meta: { showsOwnError: true },
  });
  const upload = ([file]: File[]) => file && mutate(file, { onSuccess: (table) => void navigate(then(table.id)) });
  return { upload, isPending, problem: error?.message };
}
