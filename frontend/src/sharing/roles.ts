import type { Schemas } from "../api/client";
import { useCohort } from "../cohort/useCohort";

export type Role = Schemas["Member"]["role"];

/** Each may do all that those before it may. */
export const ROLES: Record<Role, { title: string; may: string }> = {
  viewer: { title: "Viewer", may: "Sees slides, tables and results, and downloads them." },
  editor: { title: "Editor", may: "Also adds, changes and runs, draws regions, and tries concepts." },
  owner: { title: "Owner", may: "Also shares, reads the audit log, purges patients, and deletes the cohort." },
};

const rankOf = (role: Role) => Object.keys(ROLES).indexOf(role);

export const may = ({ role }: { role: Role }, least: Role) => rankOf(role) >= rankOf(least);

/** In the cohort of the address. The server decides; this only spares people its refusals. */
export const useMay = (least: Role) => may(useCohort().cohort, least);
