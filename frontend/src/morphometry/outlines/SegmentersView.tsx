import { Badge, Button, Group, Menu, Progress, Stack, Table } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { useMutation, useSuspenseQueries } from "@tanstack/react-query";
import { useNavigate } from "react-router";
import { answer, api, rawBody, type Schemas } from "../../api/client";
import { Callout } from "../../components/Callout";
import { DeleteDialog } from "../../components/dialogs";
import { PickButton } from "../../components/FileDrop";
import { MoreMenu } from "../../components/MoreMenu";
import { Hint, Section } from "../../components/Section";
import { For } from "../../sharing/For";
import { count, date, duration, number, percent } from "../../wording";
import { files, useMorphometry } from "../links";
import { useMeasurement } from "../measuring/useMeasurement";
import { ViewLink } from "../parts";
import { outlinesQuery, segmentersQuery } from "../queries";
import { Rows } from "../rows";
import { TrainDialog } from "./TrainDialog";

export function SegmentersView() {
  const { cohort } = useMorphometry();
  const [{ data: segmenters }, { data: outlines }] = useSuspenseQueries({
    queries: [segmentersQuery, outlinesQuery(cohort.id)],
  });
  const [training, { open, close }] = useDisclosure();
  const uploading = useMutation({
    mutationFn: (file: File) =>
      answer(api.POST("/api/v1/segmenters/upload", { params: { query: { name: file.name } }, ...rawBody(file) })),
  });
  const complete = new Set(
    [
      ...outlines.files.filter(({ fitted }) => fitted?.complete_regions),
      ...outlines.drawn.filter(({ complete_regions }) => complete_regions),
    ].map(({ slide }) => slide),
  );
  return (
    <Stack>
      <Section
        title="Let a segmenter outline the rest"
        hint="Nobody outlines every tubule. On a few slides, draw a complete region, in the viewer or in a layer called “complete”, and outline every structure inside it. A segmenter learns there and from your corrections, and can then be used in any cohort."
        actions={
          <Group gap="xs" flex="none">
            <PickButton
              label="Add a saved segmenter"
              single
              loading={uploading.isPending}
              onFiles={([file]) => file && uploading.mutate(file)}
            />
            <For role="editor">
              <Button disabled={!complete.size} onClick={open}>
                Train a segmenter
              </Button>
            </For>
          </Group>
        }
      >
        <Callout kind="note">
          {complete.size ? (
            `This cohort has complete regions on ${count(complete.size, "slide")}. A fifth of those are held out, to test it on.`
          ) : (
            <>
              This cohort has no complete region yet.{" "}
              <For role="editor">
                Draw one on a slide, add one with <ViewLink to="outlines">the outlines</ViewLink>, or say there which
                layer holds them.
              </For>
            </>
          )}
        </Callout>
      </Section>
      {segmenters.toReversed().map((segmenter) => (
        <SegmenterCard key={segmenter.id} segmenter={segmenter} />
      ))}
      {training && <TrainDialog onClose={close} />}
    </Stack>
  );
}

function SegmenterCard({ segmenter }: { segmenter: Schemas["SegmenterOut"] }) {
  const { id, name, status, progress, seconds_left, held_out } = segmenter;
  const { links } = useMorphometry();
  const { settings, change } = useMeasurement();
  const navigate = useNavigate();
  const [deleting, { open, close }] = useDisclosure();
  const use = () => change({ segmenter: id }, () => void navigate(links.view("measurement")));
  const actions = (
    <Group gap="xs" flex="none">
      {settings.segmenter === id ? (
        <Badge size="lg">Used in this cohort</Badge>
      ) : (
        status === "ok" && (
          <For role="editor">
            <Button onClick={use}>Use in this cohort</Button>
          </For>
        )
      )}
      <MoreMenu of={name}>
        <Menu.Item component="a" href={files.segmenter(id)} download disabled={status !== "ok"}>
          Download
        </Menu.Item>
        <Menu.Item color="red" onClick={open}>
          {status === "checking" ? "Stop and delete" : "Delete"}
        </Menu.Item>
      </MoreMenu>
    </Group>
  );
  const origin = status === "ok" ? ` · trained on ${count(segmenter.trained_on.length, "slide")}` : "";
  return (
    <Section title={name} hint={date(segmenter.created_at) + origin} actions={actions}>
      <Callout kind="problem">{segmenter.problem}</Callout>
      {status === "checking" && (
        <>
          <Progress aria-label="Training" value={100 * progress} />
          <Hint>
            {percent(progress)}
            {seconds_left ? ` · ${duration(seconds_left)} left` : ""}. You can close this page.
          </Hint>
        </>
      )}
      {status === "ok" && (
        <Rows headings={{ Structure: null, Dice: 120, Outlined: 120, Found: 120 }}>
          {segmenter.scores.map(({ title, dice, outlined, found }) => (
            <Table.Tr key={title}>
              <Table.Td>{title}</Table.Td>
              <Table.Td>{dice?.toFixed(2) ?? "Not tested"}</Table.Td>
              <Table.Td>{outlined !== null && number(outlined)}</Table.Td>
              <Table.Td>{found !== null && number(found)}</Table.Td>
            </Table.Tr>
          ))}
        </Rows>
      )}
      {held_out.length > 0 && (
        <Hint>
          Tested on {held_out.join(", ")}, which it never saw. Dice is the overlap with the given outlines, from 0 for
          none to 1. Below about 0.8, outline more.
        </Hint>
      )}
      <Callout kind="warning">{segmenter.notes.join(" ")}</Callout>
      {deleting && (
        <DeleteDialog
          name={name}
          action={() =>
            answer(api.DELETE("/api/v1/segmenters/{segmenter_id}", { params: { path: { segmenter_id: id } } }))
          }
          onClose={close}
        >
          It goes to the bin, and no cohort can use it. The outlines that it learnt from stay.
        </DeleteDialog>
      )}
    </Section>
  );
}
