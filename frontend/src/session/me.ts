import { queryOptions, useSuspenseQuery } from "@tanstack/react-query";
import { answer, api } from "../api/client";

export const meQuery = queryOptions({ queryKey: ["me"], queryFn: () => answer(api.GET("/api/v1/session")) });

export const useMe = () => useSuspenseQuery(meQuery).data;
