import { Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { answer, api } from "../../api/client";
import type { Slide } from "../../slides/statuses";
import classes from "../Viewer.module.css";

/** An image that fails gives no reason, so one tile of the finest level is asked for as data. */
export function Unreadable({ slide: { id: slide_id, width_px, height_px } }: { slide: Slide }) {
  const path = { slide_id, level: Math.ceil(Math.log2(Math.max(width_px!, height_px!))), column: 0, row: 0 };
  const options = { params: { path }, parseAs: "blob", cache: "no-store" } as const;
  const { error } = useQuery({
    queryKey: ["tile", path],
    queryFn: () => answer(api.GET("/api/v1/slides/{slide_id}/tiles/{level}/{column}/{row}", options)),
    gcTime: 0,
  });
  return (
    <Text role="alert" className={classes.card} size="sm" c="red">
      {error?.message ?? "Parts of the slide cannot be read."}
    </Text>
  );
}
