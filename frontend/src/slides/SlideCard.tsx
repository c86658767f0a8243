import { Badge, Button, Card, Center, Group, Image, Loader, Menu, Stack, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { Link, useLocation } from "react-router";
import { answer, api } from "../api/client";
import { inSlide } from "../api/queries";
import { useCohort } from "../cohort/useCohort";
import { DeleteDialog } from "../components/dialogs";
import { MoreMenu } from "../components/MoreMenu";
import { magnification, number } from "../wording";
import { ScaleDialog, setScale } from "./ScaleDialog";
import { STATUSES, type Slide } from "./statuses";

const THUMBNAIL_HEIGHT = 150;

export function SlideCard({ slide }: { slide: Slide }) {
  const { cohort } = useCohort();
  const [dialog, setDialog] = useState<"scale" | "remove">();
  const close = () => setDialog(undefined);
  const checking = useMutation({
    mutationFn: () => answer(api.POST("/api/v1/slides/{slide_id}/check", inSlide(slide.id))),
  });
  const resetting = useMutation({ mutationFn: () => setScale(slide, null) });
  const remove = () =>
    answer(
      api.DELETE("/api/v1/cohorts/{cohort_id}/slides/{slide_id}", {
        params: { path: { cohort_id: cohort.id, slide_id: slide.id } },
      }),
    );
  const { label, color, icon: Icon } = STATUSES[slide.status];

  return (
    <Card component="article" aria-label={slide.name} padding={0}>
      <Thumbnail slide={slide} />
      <Stack gap={6} p="sm" style={{ borderTop: "var(--hairline)" }}>
        <Group justify="space-between" wrap="nowrap" gap={4}>
          <Text size="sm" fw={600} truncate title={slide.name}>
            {slide.name}
          </Text>
          <MoreMenu of={slide.name} small>
            {slide.mpp && <Menu.Item onClick={() => setDialog("scale")}>Correct the scale</Menu.Item>}
            {slide.scale_typed && <Menu.Item onClick={() => resetting.mutate()}>Use the file's own scale</Menu.Item>}
            <Menu.Item onClick={() => checking.mutate()}>Check again</Menu.Item>
            <Menu.Item color="red.8" onClick={() => setDialog("remove")}>
              Remove
            </Menu.Item>
          </MoreMenu>
        </Group>
        <Badge color={color} leftSection={<Icon size={13} />}>
          {label}
        </Badge>
        <Text size="xs" c="dimmed">
          {slide.problem ?? describe(slide)}
        </Text>
        {slide.status === "needs_scale" && (
          <Button size="xs" variant="default" onClick={() => setDialog("scale")}>
            Enter the scale
          </Button>
        )}
      </Stack>
      {dialog === "scale" && <ScaleDialog slides={[slide]} onClose={close} />}
      {dialog === "remove" && (
        <DeleteDialog name={slide.name} verb="Remove" action={remove} onClose={close}>
          {slide.in_place ? "The file stays in its folder on the server." : "The uploaded file is deleted."} Analyses
          that used the slide become out of date.
        </DeleteDialog>
      )}
    </Card>
  );
}

function Thumbnail({ slide }: { slide: Slide }) {
  const { search } = useLocation();
  const { links } = useCohort();
  const { icon: Icon } = STATUSES[slide.status];
  if (!slide.thumbnail_url) {
    return (
      <Center h={THUMBNAIL_HEIGHT} bg="gray.0" c="gray.5">
        {slide.status === "checking" ? <Loader size="sm" color="gray" /> : <Icon size={36} stroke={1.3} />}
      </Center>
    );
  }
  return (
    <Link to={links.viewer(slide.id) + search}>
      <Image
        src={slide.thumbnail_url}
        alt={`Open ${slide.name}`}
        h={THUMBNAIL_HEIGHT}
        fit="contain"
        bg="gray.0"
        loading="lazy"
      />
    </Link>
  );
}

function describe(slide: Slide): string {
  if (!slide.mpp || !slide.magnification || !slide.tissue_mm2) return "Reading its scale and finding its tissue.";
  const scale = `${number(slide.mpp, 3)} µm/px${slide.scale_typed ? " (typed)" : ""}`;
  return `${magnification(slide.magnification)} · ${scale} · ${number(slide.tissue_mm2, slide.tissue_mm2 < 10 ? 2 : 0)} mm²`;
}
