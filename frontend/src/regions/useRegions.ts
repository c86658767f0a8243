import { useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { useStore } from "../store";
import { useStage } from "../viewer/stage/context";
import { commit } from "./history";
import { regionsQuery } from "./queries";
import type { Region } from "./region";
import { applied, unsaved } from "./unsaved";

/** The slide's regions as the user has left them, saved or not. */
export function useRegions() {
  const slideId = useStage().slide.id;
  const { data: saved, error } = useQuery(regionsQuery(slideId));
  const all = useStore(unsaved);
  const waiting = useMemo(() => [...all.values()].filter((change) => change.slideId === slideId), [all, slideId]);
  const regions = useMemo(() => applied(saved ?? [], waiting), [saved, waiting]);

  /** As one step of the history. A null deletes the region with that id. */
  function change(changes: [id: string, region: Region | null][], topic?: string) {
    const present = new Map(regions.map((region) => [region.id, region]));
    commit(slideId, {
      before: changes.map(([id]) => ({ slideId, id, region: present.get(id) ?? null })),
      after: changes.map(([id, region]) => ({ slideId, id, region })),
      topic,
    });
  }
  return { regions, saved, waiting, isSaving: waiting.some(({ refusal }) => !refusal), error, change };
}
