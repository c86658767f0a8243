import { Button, Loader } from "@mantine/core";
import { Link } from "react-router";
import { cohortLinks } from "../app/links";
import { count, percent } from "../wording";
import { bytesOf, isUnderWay, useUploads } from "./queue";

/** Shows on every screen that uploads are running or have failed, and leads to them. */
export function UploadsBadge() {
  const uploads = useUploads();
  const underWay = uploads.filter(isUnderWay);
  const first = underWay[0] ?? uploads[0];
  if (!first) return null;
  return (
    <Button
      component={Link}
      to={cohortLinks(first.cohortId)[first.featureSetId ? "features" : "slides"]}
      size="compact-sm"
      variant="light"
      color={underWay.length ? undefined : "red.8"}
      leftSection={underWay.length > 0 && <Loader size={12} />}
    >
      {underWay.length
        ? `Uploading ${count(underWay.length, "file")} · ${percent(bytesOf(uploads).share)}`
        : `${count(uploads.length, "file")} not uploaded`}
    </Button>
  );
}
