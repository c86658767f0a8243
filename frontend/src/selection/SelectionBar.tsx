import { Button, Group, Paper, Text } from "@mantine/core";
import { Link } from "react-router";
import { useQueryParams } from "../app/address";
import { useCohort } from "../cohort/useCohort";
import { slideIdOf } from "../dashboard/patientColumns";
import type { Shown } from "../dashboard/shown";
import { usePatientList } from "../dashboard/usePatientList";
import { count, number } from "../wording";

/** Stays in view, on every tab, for as long as patients are selected. */
export function SelectionBar({ analysis, results }: Shown) {
  const { links } = useCohort();
  const [{ concept }] = useQueryParams<"concept">();
  const { selection, ordered, keep } = usePatientList(results);
  const { selected, code, names } = selection;
  if (!code) return null;
  const first = slideIdOf(
    ordered.find(({ position, patient }) => selected.has(position) && slideIdOf(patient))?.patient,
  );
  const narrowed = { only: "1", search: undefined, page: undefined };
  return (
    <Paper
      component="section"
      aria-label="Selection"
      pos="sticky"
      bottom={8}
      withBorder
      shadow="lg"
      px="md"
      py={6}
      w="fit-content"
      mx="auto"
      bd="1px solid sage"
      style={{ zIndex: 90 }}
    >
      <Group gap="sm">
        <Text role="status" size="sm">
          {selected.size ? (
            <>
              <b>
                {number(selected.size)} of {count(names.length, "patient")} selected.
              </b>{" "}
              Statistics and curves are still those of all.
            </>
          ) : (
            "The selection in this link was made before the analysis's patients changed."
          )}
        </Text>
        {first && (
          <Button
            component={Link}
            to={keep(links.viewer(first, { analysis: analysis.id, concept }), narrowed)}
            size="xs"
          >
            View their slides
          </Button>
        )}
        <Button size="xs" variant="default" onClick={() => selection.set([])}>
          Clear
        </Button>
      </Group>
    </Paper>
  );
}
