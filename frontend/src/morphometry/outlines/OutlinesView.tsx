import { Button, Card, Group, Stack } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { IconPolygon } from "@tabler/icons-react";
import { useMutation, useSuspenseQuery } from "@tanstack/react-query";
import { useState } from "react";
import { answer, api, ApiError, isUnreachable, rawBody } from "../../api/client";
import { inCohort } from "../../api/queries";
import { Callout } from "../../components/Callout";
import { FileDrop } from "../../components/FileDrop";
import { Notice } from "../../components/Notice";
import { Hint } from "../../components/Section";
import { FolderDialog } from "../../folders/FolderDialog";
import { For } from "../../sharing/For";
import { count } from "../../wording";
import { useMorphometry } from "../links";
import { ViewButton, ViewLink } from "../parts";
import { outlinesQuery } from "../queries";
import { DrawnSlides } from "./DrawnSlides";
import { Layers } from "./Layers";
import { OutlineFiles } from "./OutlineFiles";

export function OutlinesView() {
  const { cohort } = useMorphometry();
  const { data: outlines } = useSuspenseQuery(outlinesQuery(cohort.id));
  const without = outlines.slides_without;
  return (
    <Stack>
      <For role="editor">
        <AddOutlines />
      </For>
      {outlines.files.length || outlines.drawn.length ? (
        <>
          <Group justify="space-between" wrap="nowrap">
            <Hint>
              {without.length ? (
                <>
                  No outlines yet for {count(without.length, "slide")}: {without.slice(0, 5).join(", ")}
                  {without.length > 5 && " and more"}. <ViewLink to="segmenters">A segmenter</ViewLink> can predict
                  them.
                </>
              ) : (
                <For role="editor">Check the class of each layer, and go on.</For>
              )}
            </Hint>
            <ViewButton to="measurement">Next: measure</ViewButton>
          </Group>
          {outlines.layers.length > 0 && <Layers outlines={outlines} />}
          {outlines.files.length > 0 && <OutlineFiles files={outlines.files} />}
          {outlines.drawn.length > 0 && <DrawnSlides slides={outlines.drawn} />}
        </>
      ) : (
        <Card>
          <Notice
            icon={IconPolygon}
            title="No outlines yet"
            text="Morphometry measures outlined structures, such as tubules and glomeruli, and then uses those measurements to say what a foundation model sees. Outline a few slides, in the viewer or elsewhere, and a segmenter can do the rest."
          >
            <ViewButton to="segmenters" quiet>
              Use a saved segmenter
            </ViewButton>
            <ViewButton to="tables" quiet>
              Import ready-made features
            </ViewButton>
          </Notice>
        </Card>
      )}
    </Stack>
  );
}

function AddOutlines() {
  const { cohort } = useMorphometry();
  const [browsing, { open, close }] = useDisclosure();
  const [sending, setSending] = useState("");
  const uploading = useMutation({
    /** Gives why each refused file was. One of those does not stop the others. */
    async mutationFn(files: File[]) {
      const refusals = [];
      for (const [sent, file] of files.entries()) {
        setSending(`Sending file ${sent + 1} of ${files.length}`);
        const params = { path: { cohort_id: cohort.id }, query: { name: file.name } };
        try {
          await answer(api.POST("/api/v1/cohorts/{cohort_id}/outlines/upload", { params, ...rawBody(file) }));
        } catch (error) {
          if (!(error instanceof ApiError) || isUnreachable(error.status)) throw error;
          refusals.push(error.message.includes(file.name) ? error.message : `${file.name}: ${error.message}`);
        }
      }
      return refusals;
    },
  });
  const refusals = uploading.data ?? [];
  return (
    <>
      <FileDrop
        title={uploading.isPending ? sending : "Drop outlines here"}
        hint="From QuPath, ImageScope, ASAP or the Digital Slide Archive, or label masks. Each file's name starts with its slide's."
        pickFiles="Choose outlines"
        busy={uploading.isPending}
        onFiles={uploading.mutate}
      >
        <Button variant="default" onClick={open}>
          Add from the server
        </Button>
      </FileDrop>
      <Callout kind="problem" title={`${count(refusals.length, "file")} could not be added.`}>
        {refusals.slice(0, 3).join(" ")}
      </Callout>
      {browsing && (
        <FolderDialog
          title="Add outlines from the server"
          hint="Tick files, or add a whole folder with its sub-folders. They are never changed."
          kind="outlines"
          action={(paths) =>
            answer(api.POST("/api/v1/cohorts/{cohort_id}/outlines", { ...inCohort(cohort.id), body: { paths } }))
          }
          onClose={close}
        />
      )}
    </>
  );
}
