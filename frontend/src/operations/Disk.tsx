import { Progress } from "@mantine/core";
import { useSuspenseQuery } from "@tanstack/react-query";
import { answer, api } from "../api/client";
import { Callout } from "../components/Callout";
import { Facts } from "../components/Facts";
import { Hint } from "../components/Section";
import { bytes } from "../wording";

export function Disk() {
  const { data } = useSuspenseQuery({
    queryKey: ["operations", "disk"],
    queryFn: () => answer(api.GET("/api/v1/operations/disk")),
    refetchInterval: 10_000,
  });
  const share = 1 - data.free_bytes / data.total_bytes;
  const uses = Object.entries(data.used_bytes).filter(([, size]) => size > 0);
  return (
    <>
      <Progress aria-label="Disk in use" value={100 * share} color={share > 0.9 ? "red.8" : undefined} />
      <Hint>
        {bytes(data.free_bytes)} of {bytes(data.total_bytes)} are free where the data folder is.
      </Hint>
      <Callout kind="problem" title="The disk is nearly full.">
        {!data.takes_uploads && "Uploads are refused. Free some space, or ask people to empty their bins."}
      </Callout>
      <Facts facts={Object.fromEntries(uses.sort(([, a], [, b]) => b - a).map(([use, size]) => [use, bytes(size)]))} />
    </>
  );
}
