import { useMutation } from "@tanstack/react-query";
import { useNavigate } from "react-router";
import { answer, api } from "../api/client";
import { cohortLinks } from "../app/links";

/** Begins the example, tries it again after a failure, or goes to the one that exists. */
export function useOpenExample() {
  const navigate = useNavigate();
  return useMutation({
    mutationFn: () => answer(api.POST("/api/v1/example")),
    onSuccess: (cohort) => navigate(cohortLinks(cohort.id).example),
  });
}
