import { queryOptions } from "@tanstack/react-query";
import { answer, api, type Schemas } from "../api/client";

export type Entry = Schemas["BinEntryOut"];

export const binQuery = queryOptions({ queryKey: ["bin"], queryFn: () => answer(api.GET("/api/v1/bin")) });

export const binRulesQuery = queryOptions({
  queryKey: ["bin-rules"],
  queryFn: () => answer(api.GET("/api/v1/bin/rules")),
});

const inEntry = ({ id }: Entry) => ({ params: { path: { entry_id: id } } });

export const restore = (entry: Entry) => answer(api.POST("/api/v1/bin/{entry_id}/restore", inEntry(entry)));

export const deleteForGood = (entry: Entry) => answer(api.DELETE("/api/v1/bin/{entry_id}", inEntry(entry)));

export const emptyBin = () => answer(api.DELETE("/api/v1/bin"));
