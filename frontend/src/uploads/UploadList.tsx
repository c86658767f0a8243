import { Button, CloseButton, Group, Progress, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { Paged } from "../components/Paged";
import { Hint, Section } from "../components/Section";
import { bytes, count } from "../wording";
import { addUploads, bytesOf, cancelUploads, isUnderWay, useUploads, type FileUpload } from "./queue";

export function UploadList({ cohortId }: { cohortId: string }) {
  const uploads = useUploads(cohortId);
  const underWay = uploads.filter(isUnderWay);
  const failed = uploads.filter(({ state }) => state === "failed");
  const { sent, total } = bytesOf(uploads);
  return (
    <>
      {underWay.length > 0 && (
        <Section
          title={`Uploading ${count(underWay.length, "file")}`}
          hint={`${bytes(sent)} of ${bytes(total)}. You can go on to other screens. If the page is closed, drop the same files again and they continue where they stopped.`}
          actions={<SmallButton onClick={() => cancelUploads(underWay)}>Cancel all</SmallButton>}
        >
          <Rows uploads={underWay} verb="Cancel">
            {({ file, sentBytes, state }) => (
              <>
                <Progress aria-label={file.name} flex={1} value={(100 * sentBytes) / Math.max(file.size, 1)} />
                <Text size="sm" c="dimmed" w={150} ta="right">
                  {state === "waiting" ? "Waiting" : `${bytes(sentBytes)} of ${bytes(file.size)}`}
                </Text>
              </>
            )}
          </Rows>
        </Section>
      )}
      {failed.length > 0 && (
        <Section
          title={`${count(failed.length, "file")} not uploaded`}
          actions={
            <Group gap="xs">
              <SmallButton
                onClick={() =>
                  failed.forEach(({ featureSetId, file }) => addUploads({ cohortId, featureSetId }, [file]))
                }
              >
                Try again
              </SmallButton>
              <SmallButton onClick={() => cancelUploads(failed)}>Dismiss all</SmallButton>
            </Group>
          }
        >
          <Rows uploads={failed} verb="Dismiss">
            {({ problem }) => <Hint>{problem}</Hint>}
          </Rows>
        </Section>
      )}
    </>
  );
}

const SmallButton = (props: { onClick: () => void; children: string }) => (
  <Button variant="default" size="xs" {...props} />
);

interface RowsProps {
  uploads: FileUpload[];
  verb: string;
  children: (upload: FileUpload) => ReactNode;
}

function Rows({ uploads, verb, children }: RowsProps) {
  return (
    <Paged items={uploads} size={5}>
      {(shown) =>
        shown.map((upload) => (
          <Group key={upload.key} wrap="nowrap">
            <Text size="sm" w={280} flex="none" truncate>
              {upload.file.name}
            </Text>
            {children(upload)}
            <CloseButton ml="auto" aria-label={`${verb} ${upload.file.name}`} onClick={() => cancelUploads([upload])} />
          </Group>
        ))
      }
    </Paged>
  );
}
