import { queryOptions } from "@tanstack/react-query";
import { answer, api, type Schemas } from "../api/client";
import { inCohort } from "../api/queries";
import type { Role } from "./roles";

export type Member = Schemas["Member"];

export const colleaguesQuery = queryOptions({
  queryKey: ["colleagues"],
  queryFn: () => answer(api.GET("/api/v1/colleagues")),
});

export const membersQuery = (cohortId: string) =>
  queryOptions({
    queryKey: ["members", cohortId],
    queryFn: () => answer(api.GET("/api/v1/cohorts/{cohort_id}/members", inCohort(cohortId))),
  });

const MEMBER = "/api/v1/cohorts/{cohort_id}/members/{user_id}";

export const setRole = (cohort_id: string, user_id: string, role: Role) =>
  answer(api.PUT(MEMBER, { params: { path: { cohort_id, user_id } }, body: { role } }));

export const removeMember = (cohort_id: string, user_id: string) =>
  answer(api.DELETE(MEMBER, { params: { path: { cohort_id, user_id } } }));

export const leave = (cohortId: string) => answer(api.POST("/api/v1/cohorts/{cohort_id}/leave", inCohort(cohortId)));
