import { ActionIcon, Group, SimpleGrid, Stack, Text } from "@mantine/core";
import { IconCheck, IconMinus, IconPlus, IconX, type Icon } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { use } from "react";
import type { Schemas } from "../api/client";
import { useCohort } from "../cohort/useCohort";
import { useKeepList } from "../dashboard/usePatientList";
import { useDraft } from "../marking/draft";
import { PatientToggle } from "../selection/PatientToggle";
import { Linked } from "../selection/useSelection";
import { useMay } from "../sharing/roles";
import { judgePatch } from "./actions";
import { PatchImage } from "./PatchImage";

type Patch = Schemas["Patch"];

interface Props {
  analysisId: string;
  patches: Patch[];
  columns: number;
  label?: string;
  /** Whose gallery it is. Each patch can then be marked as right or wrong. */
  concept?: string;
  layer?: "contribution";
  /** Whether a click opens the viewer. */
  linked?: boolean;
  caption?: (patch: Patch) => string;
}

export function Gallery({ analysisId, patches, columns, label, concept, layer, linked = true, caption }: Props) {
  const { links } = useCohort();
  const [keep, selection] = [useKeepList(), use(Linked)];
  const { draft, isMarked, toggle } = useDraft(analysisId);
  const mayEdit = useMay("editor");
  const judging = useMutation({ mutationFn: (body: Schemas["VerdictIn"]) => judgePatch(analysisId, body) });

  function toggles(patch: Patch): ToggleProps[] {
    if (draft) {
      const as = (kind: "examples" | "counter_examples") => ({
        on: isMarked(patch, kind),
        act: () => toggle(patch, kind),
      });
      return [
        { label: "An example", Icon: IconPlus, color: "sage", ...as("examples") },
        { label: "A counter-example", Icon: IconMinus, color: "red.9", ...as("counter_examples") },
      ];
    }
    if (concept === undefined) return [];
    const { slide_id, x_px, y_px } = patch;
    const as = (right: boolean) => ({
      on: patch.right === right,
      act: mayEdit
        ? () => judging.mutate({ concept, slide_id, x_px, y_px, right: patch.right === right ? null : right })
        : undefined,
    });
    return [
      { label: "Right", Icon: IconCheck, color: "sage", ...as(true) },
      { label: "Wrong", Icon: IconX, color: "red.9", ...as(false) },
    ].filter(({ on }) => mayEdit || on);
  }

  return (
    <SimpleGrid role="list" aria-label={label} cols={columns} spacing="xs" verticalSpacing={6}>
      {patches.map((patch, position) => (
        <Stack role="listitem" key={position} gap={2}>
          <PatchImage
            key={patch.image_url}
            faint={
              Boolean(selection?.selected.size) && !selection?.selected.has(selection.names.indexOf(patch.patient))
            }
            patch={patch}
            to={
              linked ? keep(links.viewer(patch.slide_id, { analysis: analysisId, concept, layer, patch })) : undefined
            }
          />
          {selection && !caption ? (
            <PatientToggle name={patch.patient} selection={selection} />
          ) : (
            <Text size="xs" c="dimmed" ta="center" truncate>
              {caption ? caption(patch) : patch.patient}
            </Text>
          )}
          <Group gap={4} justify="center" wrap="nowrap">
            {toggles(patch).map((one) => (
              <Toggle key={one.label} {...one} />
            ))}
          </Group>
        </Stack>
      ))}
    </SimpleGrid>
  );
}

interface ToggleProps {
  label: string;
  Icon: Icon;
  color: string;
  on: boolean;
  act?: () => void;
}

function Toggle({ label, Icon, color, on, act }: ToggleProps) {
  return (
    <ActionIcon
      aria-label={label}
      title={label}
      aria-pressed={on}
      size={24}
      color={color}
      variant={on ? "filled" : "default"}
      disabled={!act}
      onClick={act}
    >
      <Icon size={14} />
    </ActionIcon>
  );
}
