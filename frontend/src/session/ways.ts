import { queryOptions } from "@tanstack/react-query";
import { answer, api } from "../api/client";

export const waysQuery = queryOptions({ queryKey: ["ways"], queryFn: () => answer(api.GET("/api/v1/sign-in")) });
