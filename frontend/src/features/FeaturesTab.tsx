import { Button, Card, Stack } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { IconFileImport, IconPlus } from "@tabler/icons-react";
import { useSuspenseQuery } from "@tanstack/react-query";
import { featureSetsQuery } from "../api/queries";
import { useCohort } from "../cohort/useCohort";
import { NameDialog } from "../components/dialogs";
import { Notice } from "../components/Notice";
import { For } from "../sharing/For";
import { UploadList } from "../uploads/UploadList";
import { AddFeatures } from "./AddFeatures";
import { FeatureSetCard } from "./FeatureSetCard";
import { createSet } from "./sets";

export function FeaturesTab() {
  const { cohort } = useCohort();
  const { data: featureSets } = useSuspenseQuery(featureSetsQuery(cohort.id));
  const [naming, { open, close }] = useDisclosure();
  if (!featureSets.length) {
    return (
      <Stack>
        <For role="editor">
          <AddFeatures />
        </For>
        <Card>
          <Notice
            icon={IconFileImport}
            title="No features yet"
            text="If your lab has run TRIDENT, CLAM, STAMP or LazySlide on these slides, add its files and skip the slowest step. Without the slides, everything works except maps and patches. Slides of the same names can be added later."
          />
        </Card>
      </Stack>
    );
  }
  return (
    <Stack>
      <UploadList cohortId={cohort.id} />
      {featureSets.map((featureSet) => (
        <FeatureSetCard key={featureSet.id} featureSet={featureSet} />
      ))}
      <For role="editor">
        <Button variant="subtle" w="fit-content" leftSection={<IconPlus size={16} />} onClick={open}>
          Features from another encoder
        </Button>
      </For>
      {naming && (
        <NameDialog
          title="Another set of features"
          verb="Create"
          placeholder="UNI2, 20×"
          action={(name) => createSet(cohort.id, name)}
          onClose={close}
        />
      )}
    </Stack>
  );
}
