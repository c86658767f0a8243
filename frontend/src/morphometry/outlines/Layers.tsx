import { Select, SimpleGrid } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { answer, api, type Schemas } from "../../api/client";
import { inCohort } from "../../api/queries";
import { NameDialog } from "../../components/dialogs";
import { Paged } from "../../components/Paged";
import { Section } from "../../components/Section";
import { useMay } from "../../sharing/roles";
import { count } from "../../wording";
import { useMorphometry } from "../links";

/** No class has a space in its name. */
const [LEAVE_OUT, ANOTHER] = [" leave out", " another"];

const NOT_STRUCTURES = [
  { value: "complete", label: "Complete region, for a segmenter" },
  { value: LEAVE_OUT, label: "Leave out" },
];

export function Layers({ outlines: { layers, structures } }: { outlines: Schemas["OutlinesOut"] }) {
  const { cohort } = useMorphometry();
  const [naming, setNaming] = useState<string>();
  const mayEdit = useMay("editor");
  const choose = (classes: Record<string, string | null>) =>
    answer(api.PATCH("/api/v1/cohorts/{cohort_id}/layers", { ...inCohort(cohort.id), body: { classes } }));
  const choosing = useMutation({ mutationFn: choose });
  if (!layers.length) return null;
  const classes = [
    ...structures.map(({ name, title }) => ({ value: name, label: title })),
    { value: ANOTHER, label: "Another structure…" },
  ];
  return (
    <Section
      title="What each layer holds"
      hint="Several layers can hold one structure. A complete region is one in which every structure is outlined: a segmenter learns only there. Measured or not, any layer can be included in an analysis or excluded from it, under “Parts of the slides”."
    >
      <Paged items={layers} size={12}>
        {(shown) => (
          <SimpleGrid cols={3}>
            {shown.map(({ name, outlines, structure }) => (
              <Select
                key={name}
                label={name}
                description={count(outlines, "outline")}
                maxDropdownHeight={360}
                disabled={!mayEdit}
                data={[
                  { group: "Measure as", items: classes },
                  { group: "Do not measure", items: NOT_STRUCTURES },
                ]}
                value={structure ?? LEAVE_OUT}
                onChange={(value) =>
                  value === ANOTHER ? setNaming(name) : choosing.mutate({ [name]: value === LEAVE_OUT ? null : value })
                }
              />
            ))}
          </SimpleGrid>
        )}
      </Paged>
      {naming !== undefined && (
        <NameDialog
          title={`What does “${naming}” hold?`}
          verb="Save"
          placeholder="Such as glands"
          action={(name) => choose({ [naming]: name })}
          onClose={() => setNaming(undefined)}
        />
      )}
    </Section>
  );
}
