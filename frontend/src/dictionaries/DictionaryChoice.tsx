import { Button, Group, Select } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { useSuspenseQuery } from "@tanstack/react-query";
import { dictionariesQuery } from "../api/queries";
import { dictionaryOptions, dictionaryWith, type Lists } from "./dictionaries";
import { DictionaryDialog } from "./DictionaryDialog";
import { Lines } from "./Lines";

/** A named dictionary to start from, and its terms to change. */
export function DictionaryChoice({ lists, onChange }: { lists: Lists; onChange: (changes: Partial<Lists>) => void }) {
  const { data: dictionaries } = useSuspenseQuery(dictionariesQuery);
  const [saving, { open, close }] = useDisclosure();
  const chosen = dictionaryWith(dictionaries, lists);

  function choose(id: string | null) {
    const { terms, templates } = dictionaries.find((one) => one.id === id)!;
    onChange({ terms, templates });
  }

  return (
    <>
      <Group align="flex-end" wrap="nowrap" gap="xs">
        <Select
          label="Dictionary"
          placeholder="Your own, not saved"
          flex={1}
          data={dictionaryOptions(dictionaries)}
          value={chosen?.id ?? null}
          onChange={choose}
        />
        <Button variant="default" disabled={Boolean(chosen)} onClick={open}>
          Keep as a dictionary
        </Button>
      </Group>
      <Lines list="terms" lists={lists} onChange={onChange} />
      {saving && <DictionaryDialog initial={lists} onSaved={onChange} onClose={close} />}
    </>
  );
}
