import { Anchor, Button, Card, Group, Table, Text, VisuallyHidden } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { notifications } from "@mantine/notifications";
import { IconTrash } from "@tabler/icons-react";
import { useMutation, useSuspenseQueries } from "@tanstack/react-query";
import { Link } from "react-router";
import { cohortLinks } from "../app/links";
import { ActionDialog } from "../components/dialogs";
import { Notice } from "../components/Notice";
import { Page } from "../components/Page";
import { Paged } from "../components/Paged";
import { Hint } from "../components/Section";
import { count, date, number } from "../wording";
import { binQuery, binRulesQuery, deleteForGood, emptyBin, restore, type Entry } from "./queries";

const FOR_GOOD =
  "Uploaded files, and what was computed from them alone, are deleted. This cannot be undone. Files that were added from a folder on the server stay there.";

export function BinScreen() {
  const [{ data: entries }, { data: rules }] = useSuspenseQueries({ queries: [binQuery, binRulesQuery] });
  const [emptying, { open, close }] = useDisclosure();
  const own = entries.filter((entry) => entry.can_delete).length;
  return (
    <Page
      title="Bin"
      subtitle={`What is deleted waits here for ${count(rules.days, "day")}, and is then deleted for good.`}
      back={{ to: "/", label: "All cohorts" }}
      actions={
        own > 0 && (
          <Button variant="default" onClick={open}>
            Empty the bin
          </Button>
        )
      }
    >
      <Card>
        {entries.length ? (
          <Paged items={entries} size={50}>
            {(shown) => <Entries entries={shown} />}
          </Paged>
        ) : (
          <Notice
            icon={IconTrash}
            title="The bin is empty"
            text="Cohorts, slides, analyses and all else that you or your colleagues delete can be restored from here."
          />
        )}
      </Card>
      {emptying && (
        <ActionDialog
          title={`Delete ${count(own, "entry", "entries")} for good?`}
          verb="Empty the bin"
          destructive
          action={emptyBin}
          onClose={close}
        >
          <Text size="sm">
            {FOR_GOOD} {own < entries.length && "What is in cohorts that you do not own stays in the bin."}
          </Text>
        </ActionDialog>
      )}
    </Page>
  );
}

function Entries({ entries }: { entries: Entry[] }) {
  return (
    <Table>
      <Table.Thead>
        <Table.Tr>
          <Table.Th>What</Table.Th>
          <Table.Th>Cohort</Table.Th>
          <Table.Th>Deleted</Table.Th>
          <Table.Th>Kept until</Table.Th>
          <Table.Th>
            <VisuallyHidden>Actions</VisuallyHidden>
          </Table.Th>
        </Table.Tr>
      </Table.Thead>
      <Table.Tbody>
        {entries.map((entry) => (
          <EntryRow key={entry.id} entry={entry} />
        ))}
      </Table.Tbody>
    </Table>
  );
}

function EntryRow({ entry }: { entry: Entry }) {
  const [asking, { open, close }] = useDisclosure();
  const more = entry.count - entry.names.length;
  const names = entry.names.join(", ") + (more > 0 ? ` and ${number(more)} more` : "");
  const title = entry.count > 1 ? count(entry.count, entry.kind) : `“${names}”`;
  const restoring = useMutation({
    mutationFn: restore,
    onSuccess: () => notifications.show({ message: `Restored ${title}.` }),
  });
  return (
    <Table.Tr>
      <Table.Td style={{ overflowWrap: "anywhere" }}>
        <Text fw={500} size="sm">
          {names}
        </Text>
        <Hint>{entry.count > 1 ? title : entry.kind}</Hint>
      </Table.Td>
      <Table.Td style={{ overflowWrap: "anywhere" }}>
        {entry.cohort_id && entry.kind !== "cohort" && (
          <Anchor component={Link} to={cohortLinks(entry.cohort_id).root} size="sm">
            {entry.cohort}
          </Anchor>
        )}
      </Table.Td>
      <Table.Td>
        {date(entry.deleted_at)}
        <Hint>by {entry.deleted_by}</Hint>
      </Table.Td>
      <Table.Td>{date(entry.due_at)}</Table.Td>
      <Table.Td>
        <Group gap="xs" justify="flex-end" wrap="nowrap">
          <Button
            size="xs"
            variant="light"
            aria-label={`Restore ${names}`}
            loading={restoring.isPending}
            onClick={() => restoring.mutate(entry)}
          >
            Restore
          </Button>
          {entry.can_delete && (
            <Button size="xs" variant="default" aria-label={`Delete for good: ${names}`} onClick={open}>
              Delete for good
            </Button>
          )}
        </Group>
        {asking && (
          <ActionDialog
            title={`Delete ${title} for good?`}
            verb="Delete for good"
            destructive
            action={() => deleteForGood(entry)}
            onClose={close}
          >
            <Text size="sm">{FOR_GOOD}</Text>
          </ActionDialog>
        )}
      </Table.Td>
    </Table.Tr>
  );
}
