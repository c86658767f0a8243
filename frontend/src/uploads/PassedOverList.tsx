import { Button, Group, Stack, Text } from "@mantine/core";
import { Paged } from "../components/Paged";
import { Hint, Section } from "../components/Section";
import { count } from "../wording";
import { forgetPassedOver, usePassedOver } from "./passedOver";

export function PassedOverList({ cohortId }: { cohortId: string }) {
  const files = usePassedOver(cohortId);
  if (!files.length) return null;
  return (
    <Section
      title={`${count(files.length, "file")} passed over`}
      hint="They were not added to the cohort."
      actions={
        <Button variant="default" size="xs" onClick={() => forgetPassedOver(files)}>
          Dismiss
        </Button>
      }
    >
      <Paged items={files} size={5}>
        {(shown) =>
          shown.map((file) => (
            <Group key={file.path} wrap="nowrap" justify="space-between">
              <Stack gap={0} miw={0}>
                <Text size="sm" style={{ overflowWrap: "anywhere" }}>
                  {file.path}
                </Text>
                <Hint>{file.reason}</Hint>
              </Stack>
              {file.add && (
                <Button
                  variant="subtle"
                  size="xs"
                  flex="none"
                  aria-label={`Add anyway: ${file.path}`}
                  onClick={() => {
                    forgetPassedOver([file]);
                    file.add?.();
                  }}
                >
                  Add anyway
                </Button>
              )}
            </Group>
          ))
        }
      </Paged>
    </Section>
  );
}
