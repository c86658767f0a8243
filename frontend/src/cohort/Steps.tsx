import { Anchor, Badge, Card, Group, Loader, SimpleGrid, Stack, Text, ThemeIcon } from "@mantine/core";
import { IconCheck, IconExclamationMark } from "@tabler/icons-react";
import { Link, NavLink, useLocation } from "react-router";
import { useMay } from "../sharing/roles";
import type { Step } from "./standing";
import classes from "./Steps.module.css";
import { useSteps } from "./useSteps";

/** The cohort's steps, which are also its tabs, and what to do next. */
export function Steps() {
  const { steps, next, todo, idle } = useSteps();
  const { pathname } = useLocation();
  const mayEdit = useMay("editor");
  return (
    <Stack component="nav" aria-label="Steps" gap="xs">
      <SimpleGrid cols={steps.length}>
        {steps.map((step, position) => (
          <Card key={step.title} component={NavLink} to={step.to} p="sm" className={classes.step}>
            <Group wrap="nowrap" gap="sm" h="100%">
              <Sign step={step} number={position + 1} />
              <Stack gap={0} flex={1} miw={0}>
                <Text fw={600}>{step.title}</Text>
                <Text size="sm" c="dimmed" lineClamp={2}>
                  {step.summary ?? (mayEdit ? step.invitation : "None yet")}
                </Text>
                {step.running && (
                  <Text size="sm" c="sage">
                    {step.running}
                  </Text>
                )}
                {step.problem && (
                  <Text size="sm" c="orange">
                    {step.problem}
                  </Text>
                )}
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
      <Text size="sm">
        <b>Next:</b> {todo?.text ?? idle}{" "}
        {todo && todo.to !== pathname && (
          <Anchor component={Link} to={todo.to} inherit>
            Go there
          </Anchor>
        )}
      </Text>
    </Stack>
  );
}

function Sign({ step: { done, running, problem }, number }: { step: Step; number: number }) {
  if (running)
    return (
      <Round>
        <Loader size={16} />
      </Round>
    );
  if (problem)
    return (
      <Round color="orange">
        <IconExclamationMark size={20} />
      </Round>
    );
  return done ? (
    <Round variant="filled">
      <IconCheck size={18} role="img" aria-label="Done" />
    </Round>
  ) : (
    <Round>{number}</Round>
  );
}

const Round = ThemeIcon.withProps({ radius: "xl", size: 32, variant: "light", fw: 600 });
