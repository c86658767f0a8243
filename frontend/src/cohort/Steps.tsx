import { Badge, Card, Group, Loader, SimpleGrid, Stack, Text, ThemeIcon } from "@mantine/core";
import { IconCheck } from "@tabler/icons-react";
import { NavLink } from "react-router";
import classes from "./Steps.module.css";
import { useSteps } from "./useSteps";

/** The cohort's steps, which are also its tabs. */
export function Steps() {
  const { steps, next } = useSteps();
  return (
    <SimpleGrid component="nav" aria-label="Steps" cols={steps.length}>
      {steps.map((step, position) => (
        <Card key={step.title} component={NavLink} to={step.to} p="md" className={classes.step}>
          <Group wrap="nowrap" gap="sm">
            <ThemeIcon radius="xl" size={32} variant={step.done && !step.running ? "filled" : "light"} fw={600}>
              {step.running ? (
                <Loader size={16} />
              ) : step.done ? (
                <IconCheck size={18} aria-label="Done" />
              ) : (
                position + 1
              )}
            </ThemeIcon>
            <Stack gap={0} flex={1} miw={0}>
              <Text fw={600}>{step.title}</Text>
              <Text size="sm" c="dimmed" truncate>
                {step.summary}
              </Text>
            </Stack>
            {step === next && (
              <Badge variant="filled" pos="absolute" top={-10} right={12}>
                Next step
              </Badge>
            )}
          </Group>
        </Card>
      ))}
    </SimpleGrid>
  );
}
