import { Badge, Button, Card, Group, Stack, Text } from "@mantine/core";
import { IconChartDots, IconPlus } from "@tabler/icons-react";
import { Link } from "react-router";
import { Notice } from "../../components/Notice";
import { Hint } from "../../components/Section";
import { useMay } from "../../sharing/roles";
import { date } from "../../wording";
import { useMorphometry } from "../links";
import { NoFeaturesYet } from "../parts";
import { STATE_TITLES } from "../RunProgress";
import { useStanding } from "../standing";

const PURPOSE =
  "A fusion study says which handcrafted features a foundation model's dimensions measure, and whether the two together predict an outcome better than either.";
const COLOURS = { new: "gray", running: "sage", done: "sage", cancelled: "gray", failed: "red.8" };

export function FusionsView() {
  const { links } = useMorphometry();
  const { fusions, sources } = useStanding();
  const mayEdit = useMay("editor");
  if (!sources.length) return <NoFeaturesYet text={PURPOSE} />;
  const create = mayEdit && (
    <Button component={Link} to={links.newFusion} flex="none" leftSection={<IconPlus size={16} />}>
      New fusion study
    </Button>
  );
  return fusions.length ? (
    <Stack gap="sm">
      <Group justify="space-between" wrap="nowrap">
        <Hint>{PURPOSE}</Hint>
        {create}
      </Group>
      {fusions.toReversed().map(({ id, name, created_at, state, out_of_date }) => (
        <Card key={id} component={Link} to={links.fusion(id)} py="md">
          <Group wrap="nowrap">
            <Text fw={600} flex={1}>
              {name}
            </Text>
            <Hint>{date(created_at)}</Hint>
            <Badge size="lg" color={state === "done" && out_of_date ? "orange" : COLOURS[state]}>
              {state === "done" && out_of_date ? "Out of date" : STATE_TITLES[state]}
            </Badge>
          </Group>
        </Card>
      ))}
    </Stack>
  ) : (
    <Card>
      <Notice icon={IconChartDots} title="No fusion studies yet" text={PURPOSE}>
        {create}
      </Notice>
    </Card>
  );
}
