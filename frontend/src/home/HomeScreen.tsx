import { Button, Card, Container, Group, SimpleGrid, Stack, Text, Title } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { IconFlask, IconFolders, IconPlus } from "@tabler/icons-react";
import { useQuery, useSuspenseQuery } from "@tanstack/react-query";
import { Link, useNavigate } from "react-router";
import { answer, api } from "../api/client";
import { cohortsQuery } from "../api/queries";
import { cohortLinks } from "../app/links";
import { NameDialog } from "../components/dialogs";
import { Notice } from "../components/Notice";
import { Hint } from "../components/Section";
import { SimulatedBadge } from "../example/SimulatedBadge";
import { useOpenExample } from "../example/useOpenExample";
import { meQuery } from "../session/me";
import { RoleBadge } from "../sharing/RoleBadge";
import { Studies } from "../study/Studies";
import { count, date } from "../wording";

export function HomeScreen() {
  const navigate = useNavigate();
  const example = useOpenExample();
  const [naming, { open, close }] = useDisclosure();

  async function create(name: string) {
    const cohort = await answer(api.POST("/api/v1/cohorts", { body: { name } }));
    await navigate(cohortLinks(cohort.id).slides);
  }

  return (
    <Container size={1040} px="xl" py={64}>
      <title>SlideSage</title>
      <Stack maw={700} mb={56}>
        <Title order={1} fz={34} lh={1.2}>
          Do your slides predict outcome, and what in them does?
        </Title>
        <Text c="dimmed" size="lg">
          Add whole-slide images and a follow-up table. SlideSage trains a survival model, says in the words of
          histology what it relies on, and shows where that is on each slide.
        </Text>
        <Group gap="sm" mt="xs">
          <Button size="md" leftSection={<IconPlus size={18} />} onClick={open}>
            New cohort
          </Button>
          <Button
            size="md"
            variant="default"
            leftSection={<IconFlask size={18} />}
            loading={example.isPending}
            onClick={() => example.mutate()}
          >
            Try the example
          </Button>
        </Group>
        <Hint>The example is simulated, has a known answer, and takes a few minutes. For research only.</Hint>
      </Stack>
      <Title order={2} mb="sm">
        Cohorts
      </Title>
      <Cohorts />
      {naming && (
        <NameDialog
          title="New cohort"
          verb="Create"
          placeholder="Kidney, 2015 to 2020"
          action={create}
          onClose={close}
        />
      )}
    </Container>
  );
}

function Cohorts() {
  const { data: cohorts } = useSuspenseQuery(cohortsQuery);
  const { data: me } = useQuery(meQuery);
  if (!cohorts.length) {
    return (
      <Card>
        <Notice
          icon={IconFolders}
          title="No cohorts yet"
          text={`A cohort is a group of patients, with their slides and their follow-up.${me?.has_accounts ? " Those that colleagues share with you appear here too." : ""}`}
        />
      </Card>
    );
  }
  return (
    <>
      <SimpleGrid cols={3}>
        {cohorts.map((cohort) => (
          <Card key={cohort.id} component={Link} to={cohortLinks(cohort.id).root}>
            <Group justify="space-between" wrap="nowrap" mb={4}>
              <Text fw={600} truncate>
                {cohort.name}
              </Text>
              {cohort.simulated && <SimulatedBadge />}
            </Group>
            <Hint>
              {cohort.slides > 0 && `${count(cohort.slides, "slide")} · `}
              {count(cohort.analyses, "analysis", "analyses")}
            </Hint>
            <Group justify="space-between" gap="xs">
              <Hint>Created {date(cohort.created_at)}</Hint>
              <RoleBadge cohort={cohort} />
            </Group>
          </Card>
        ))}
      </SimpleGrid>
      <Studies />
    </>
  );
}
