import { Badge, Button, Chip, CloseButton, Group, Table } from "@mantine/core";
import { useState } from "react";
import { DeleteDialog } from "../components/dialogs";
import { Paged } from "../components/Paged";
import { matches, SearchInput } from "../components/SearchInput";
import { Hint } from "../components/Section";
import { useMay } from "../sharing/roles";
import { count, number } from "../wording";
import { removeFiles, type FeatureFile } from "./sets";

const FILTERS: Record<string, (file: FeatureFile) => boolean> = {
  All: () => true,
  Refused: ({ status }) => status === "refused",
  Checking: ({ status }) => status === "checking",
  "No coordinates": (file) => file.status === "ok" && !file.has_coordinates,
  "No slide": (file) => file.status === "ok" && !file.has_slide,
};

export function FeatureFiles({ files }: { files: FeatureFile[] }) {
  const [filter, setFilter] = useState("All");
  const [search, setSearch] = useState("");
  const [removing, setRemoving] = useState<FeatureFile[]>();
  const mayEdit = useMay("editor");
  const refused = files.filter(FILTERS.Refused!);
  // Refused files come first, or among hundreds they would go unseen.
  const found = [...new Set([...refused, ...files])].filter(
    (file) => FILTERS[filter]!(file) && matches(file.name, search),
  );
  return (
    <>
      <Group mt="xs">
        <Chip.Group multiple={false} value={filter} onChange={setFilter}>
          <Group gap="xs" flex={1} role="radiogroup" aria-label="Files to show">
            {Object.entries(FILTERS).map(([label, keeps]) => {
              const { length } = files.filter(keeps);
              return (
                (length > 0 || label === filter) && (
                  <Chip key={label} variant="outline" value={label}>
                    {label} {number(length)}
                  </Chip>
                )
              );
            })}
          </Group>
        </Chip.Group>
        {mayEdit && refused.length > 1 && (
          <Button variant="default" onClick={() => setRemoving(refused)}>
            Remove all refused
          </Button>
        )}
        <SearchInput label="Search files" initial="" onSearch={setSearch} />
      </Group>
      <Paged key={filter + search} items={found} size={8}>
        {(shown) => (
          <Table layout="fixed" verticalSpacing={4}>
            <Table.Thead>
              <Table.Tr>
                <Table.Th w="46%">Name</Table.Th>
                {["Written by", "Patches", "Width", "Coordinates", "Slide"].map((title) => (
                  <Table.Th key={title}>{title}</Table.Th>
                ))}
                <Table.Td w={44} />
              </Table.Tr>
            </Table.Thead>
            <Table.Tbody>
              {shown.map((file) => (
                <Table.Tr key={file.id}>
                  <Table.Td>{file.name}</Table.Td>
                  <Cells file={file} />
                  <Table.Td>
                    {mayEdit && (
                      <CloseButton
                        size="sm"
                        display="flex"
                        aria-label={`Remove ${file.name}`}
                        onClick={() => setRemoving([file])}
                      />
                    )}
                  </Table.Td>
                </Table.Tr>
              ))}
            </Table.Tbody>
          </Table>
        )}
      </Paged>
      {!found.length && <Hint>No file matches.</Hint>}
      {removing && (
        <DeleteDialog
          name={removing.length > 1 ? count(removing.length, "refused file") : removing[0]!.name}
          verb="Remove"
          action={() => removeFiles(removing)}
          onClose={() => setRemoving(undefined)}
        >
          SlideSage's copy goes to the bin. Analyses that used it become out of date.
        </DeleteDialog>
      )}
    </>
  );
}

function Cells({ file }: { file: FeatureFile }) {
  if (file.status !== "ok") {
    return (
      <Table.Td colSpan={5}>
        {file.status === "refused" ? <Badge color="red.8">Refused</Badge> : <Badge color="gray">Checking</Badge>}{" "}
        {file.problem}
      </Table.Td>
    );
  }
  const yesOrNo = (has: boolean) => (has ? "Yes" : "No");
  const cells = [
    file.tool,
    number(file.patches ?? 0),
    number(file.dimensions ?? 0),
    yesOrNo(file.has_coordinates),
    yesOrNo(file.has_slide),
  ];
  return cells.map((cell, column) => <Table.Td key={column}>{cell}</Table.Td>);
}
