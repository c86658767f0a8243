import { Checkbox, Group, Select, Table, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { answer, api, rawBody, type Schemas } from "../api/client";
import { PREVIEW } from "../api/queries";
import { useCohort } from "../cohort/useCohort";
import { Loading } from "../components/Boundary";
import { Callout } from "../components/Callout";
import { ActionDialog } from "../components/dialogs";
import { PickButton } from "../components/FileDrop";
import { Paged } from "../components/Paged";
import { Hint } from "../components/Section";
import { count } from "../wording";
import { describeScale } from "./scale";

type Choices = Partial<Pick<Schemas["ScaleTable"], "sheet" | "id_column" | "scale_column">> & { every_slide?: boolean };

const UNITS = { mpp: "microns per pixel", magnification: "a magnification, where 20× is 0.5 µm/px" };

export function PickScaleTable({ onFile }: { onFile: (file: File) => void }) {
  return <PickButton label="Scales from a table" size="xs" single onFiles={([file]) => file && onFile(file)} />;
}

export function ScaleTableDialog({ file, onClose }: { file: File; onClose: () => void }) {
  const { cohort } = useCohort();
  const [choices, setChoices] = useState<Choices>({});
  const read = (query: Choices & { save?: boolean }) =>
    answer(
      api.POST("/api/v1/cohorts/{cohort_id}/slides/scale-table", {
        params: { path: { cohort_id: cohort.id }, query: { name: file.name, ...query } },
        ...rawBody(file),
      }),
    );
  const preview = useQuery({ queryKey: ["scale-table", choices], queryFn: () => read(choices), ...PREVIEW });
  // The columns stay on offer when the one that was chosen is refused.
  const [table, setTable] = useState(preview.data);
  if (preview.data && preview.data !== table) setTable(preview.data);
  const shown = { id_column: table?.id_column, scale_column: table?.scale_column, ...choices };
  const rows = preview.data?.rows ?? [];
  const usable = rows.filter(({ mpp }) => mpp).length;

  return (
    <ActionDialog
      title={`Scales from ${file.name}`}
      size="xl"
      verb={`Set ${count(usable, "scale")}`}
      ready={usable > 0 && !preview.isFetching}
      action={() => read({ ...shown, save: true })}
      onClose={onClose}
    >
      {preview.isPending && <Loading height={120} />}
      {table && (
        <>
          <Group grow align="flex-end">
            {table.sheets.length > 1 && (
              <Select
                label="Sheet"
                data={table.sheets}
                value={choices.sheet ?? table.sheet}
                onChange={(sheet) => setChoices({ sheet, every_slide: choices.every_slide })}
              />
            )}
            <Select
              label="Slide or patient"
              searchable
              data={table.columns}
              value={shown.id_column}
              onChange={(id_column) => setChoices({ ...shown, id_column })}
            />
            <Select
              label="Pixel size or magnification"
              searchable
              data={table.columns}
              value={shown.scale_column}
              onChange={(scale_column) => setChoices({ ...shown, scale_column })}
            />
          </Group>
          <Checkbox
            label="Also replace the scales that slides have already"
            checked={choices.every_slide ?? false}
            onChange={(event) => setChoices({ ...shown, every_slide: event.currentTarget.checked })}
          />
        </>
      )}
      <Callout kind="problem">{preview.error?.message}</Callout>
      {preview.data?.unit && (
        <Hint>
          The column is read as {UNITS[preview.data.unit]}.{" "}
          {rows.length
            ? `It gives a scale for ${usable} of ${count(rows.length, "slide")}.`
            : "No slide lacks a scale."}
        </Hint>
      )}
      {rows.length > 0 && <Rows rows={rows} />}
    </ActionDialog>
  );
}

function Rows({ rows }: { rows: Schemas["ScaleRow"][] }) {
  return (
    <Paged items={rows} size={8}>
      {(shown) => (
        <Table
          data={{
            head: ["Slide", "Now", "From the table"],
            body: shown.map(({ slide, present_mpp, mpp, problem }) => [
              slide,
              present_mpp ? describeScale(present_mpp) : "No scale",
              mpp ? (
                describeScale(mpp)
              ) : (
                <Text inherit c="orange">
                  {problem}
                </Text>
              ),
            ]),
          }}
        />
      )}
    </Paged>
  );
}
