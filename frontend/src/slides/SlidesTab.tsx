import { Button, Card, Chip, Group, SimpleGrid, Stack } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { IconMicroscope, IconSearch } from "@tabler/icons-react";
import { useSuspenseQuery } from "@tanstack/react-query";
import { slidesQuery } from "../api/queries";
import { useQueryParams } from "../app/address";
import { useCohort } from "../cohort/useCohort";
import { Callout } from "../components/Callout";
import { Notice } from "../components/Notice";
import { Paged } from "../components/Paged";
import { matches, SearchInput } from "../components/SearchInput";
import { UploadList } from "../uploads/UploadList";
import { count, number } from "../wording";
import { AddSlides } from "./AddSlides";
import { ScaleDialog } from "./ScaleDialog";
import { Segmenter } from "./Segmenter";
import { SlideCard } from "./SlideCard";
import { STATUSES, tally, type Slide, type Status } from "./statuses";

export function SlidesTab() {
  const { cohort } = useCohort();
  const { data: slides } = useSuspenseQuery(slidesQuery(cohort.id));
  return (
    <Stack>
      <AddSlides slides={slides} />
      <Segmenter />
      <UploadList cohortId={cohort.id} />
      <MissingScales slides={slides.filter(({ status }) => status === "needs_scale")} />
      {slides.length ? (
        <SlideGrid slides={slides} />
      ) : (
        <Card>
          <Notice
            icon={IconMicroscope}
            title="No slides yet"
            text="Each slide will appear here with its tissue outlined. If its file name begins with the patient's id, it is matched to your table by itself."
          />
        </Card>
      )}
    </Stack>
  );
}

function MissingScales({ slides }: { slides: Slide[] }) {
  const [typing, { open, close }] = useDisclosure();
  const action = (
    <Button variant="default" size="xs" onClick={open}>
      Enter one scale for all
    </Button>
  );
  return (
    <>
      <Callout kind="warning" action={action}>
        {slides.length > 1 && `${count(slides.length, "slide")} have no scale, and are left out until they get one.`}
      </Callout>
      {typing && <ScaleDialog slides={slides} onClose={close} />}
    </>
  );
}

function SlideGrid({ slides }: { slides: Slide[] }) {
  const [{ status = "", search = "", page }, change] = useQueryParams<"status" | "search" | "page">();
  const counts = tally(slides);
  const present = (Object.keys(STATUSES) as Status[]).filter((each) => counts[each] || each === status);
  const found = slides.filter((slide) => (!status || slide.status === status) && matches(slide.name, search));
  return (
    <>
      <Group justify="space-between">
        <Chip.Group multiple={false} value={status} onChange={(status) => change({ status, page: null })}>
          <Group gap="xs" role="radiogroup" aria-label="Status">
            <Chip variant="outline" value="">
              All {number(slides.length)}
            </Chip>
            {present.map((each) => (
              <Chip key={each} variant="outline" value={each} color={STATUSES[each].color}>
                {STATUSES[each].label} {number(counts[each])}
              </Chip>
            ))}
          </Group>
        </Chip.Group>
        <SearchInput label="Search slides" initial={search} onSearch={(search) => change({ search, page: null })} />
      </Group>
      {!found.length && (
        <Notice icon={IconSearch} title="No slide matches" text="Try another name, or another status." />
      )}
      <Paged items={found} size={60} page={Number(page) || 1} onPage={(page) => change({ page: String(page) })}>
        {(shown) => (
          <SimpleGrid cols={{ base: 3, md: 5 }}>
            {shown.map((slide) => (
              <SlideCard key={slide.id} slide={slide} />
            ))}
          </SimpleGrid>
        )}
      </Paged>
    </>
  );
}
