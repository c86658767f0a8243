import { Card, Stack } from "@mantine/core";
import { IconMicroscope } from "@tabler/icons-react";
import { useCohort } from "../cohort/useCohort";
import { Notice } from "../components/Notice";
import { For } from "../sharing/For";
import { UploadList } from "../uploads/UploadList";
import { AddSlides } from "./AddSlides";
import { Segmenter } from "./Segmenter";
import { SlideBrowser } from "./SlideBrowser";
import { useSlideList } from "./useSlideList";

export function SlidesTab() {
  const { cohort } = useCohort();
  const list = useSlideList();
  return (
    <Stack>
      <For role="editor">
        <AddSlides slides={list.all} />
      </For>
      <UploadList cohortId={cohort.id} />
      {list.all.length ? (
        <SlideBrowser list={list} />
      ) : (
        <>
          <Segmenter />
          <Card>
            <Notice
              icon={IconMicroscope}
              title="No slides yet"
              text="Each slide will appear here, and can be viewed at once. If its file name begins with the patient's id, it is matched to your table by itself."
            />
          </Card>
        </>
      )}
    </Stack>
  );
}
