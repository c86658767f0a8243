import { queryOptions } from "@tanstack/react-query";
import { answer, api, type Schemas } from "../api/client";

export type Person = Schemas["PersonOut"];

/** A link that was just made, and whether it resets a password. */
export type MadeLink = Schemas["NewInvitation"] & { resets: boolean };

export const roleOf = ({ is_admin }: { is_admin: boolean }) => (is_admin ? "Administrator" : "Member");

export const peopleQuery = queryOptions({ queryKey: ["people"], queryFn: () => answer(api.GET("/api/v1/people")) });

export const invitationsQuery = queryOptions({
  queryKey: ["invitations"],
  queryFn: () => answer(api.GET("/api/v1/invitations")),
});

export const changePerson = (person_id: string, body: Schemas["PersonChange"]) =>
  answer(api.PATCH("/api/v1/people/{person_id}", { params: { path: { person_id } }, body }));

export async function invite(email: string, is_admin: boolean): Promise<MadeLink> {
  return { ...(await answer(api.POST("/api/v1/invitations", { body: { email, is_admin } }))), resets: false };
}

export async function makeResetLink(person_id: string): Promise<MadeLink> {
  const made = await answer(api.POST("/api/v1/people/{person_id}/reset-link", { params: { path: { person_id } } }));
  return { ...made, resets: true };
}

export const withdraw = (invitation_id: string) =>
  answer(api.DELETE("/api/v1/invitations/{invitation_id}", { params: { path: { invitation_id } } }));
