import { Badge, Button, Card, Group, SimpleGrid, Text, Title } from "@mantine/core";
import { useSuspenseQuery } from "@tanstack/react-query";
import { Link } from "react-router";
import { studiesQuery } from "../api/results";
import { newStudyLink, studyLink } from "../app/links";
import { Hint } from "../components/Section";
import { count, date } from "../wording";

export function Studies() {
  const { data: studies } = useSuspenseQuery(studiesQuery);
  return (
    <>
      <Group justify="space-between" mt={40} mb="sm">
        <div>
          <Title order={2}>Studies</Title>
          <Hint>Cohorts and encoders side by side, with every table and figure of the SAGE paper.</Hint>
        </div>
        <Button component={Link} to={newStudyLink()} variant="default">
          New study
        </Button>
      </Group>
      <SimpleGrid cols={3}>
        {studies.map((study) => (
          <Card key={study.id} component={Link} to={studyLink(study.id)}>
            <Group justify="space-between" wrap="nowrap" mb={4}>
              <Text fw={600} truncate>
                {study.name}
              </Text>
              {study.running && <Badge>Running</Badge>}
            </Group>
            <Hint>{count(study.analyses, "analysis", "analyses")}</Hint>
            <Hint>Created {date(study.created_at)}</Hint>
          </Card>
        ))}
      </SimpleGrid>
    </>
  );
}
