import { Checkbox, TextInput } from "@mantine/core";
import { useSetState } from "@mantine/hooks";
import { answer, api } from "../api/client";
import { ActionDialog } from "../components/dialogs";
import { filled, type Lists } from "./dictionaries";
import { Lines } from "./Lines";

interface Props {
  initial: Lists & { name?: string };
  onSaved?: (lists: Lists) => void;
  onClose: () => void;
}

export function DictionaryDialog({ initial: { name = "", terms, templates }, onSaved, onClose }: Props) {
  const [draft, change] = useSetState({ name, terms, templates, curated_by_pathologist: false });

  async function save() {
    const body = { ...draft, terms: filled(draft.terms), templates: filled(draft.templates) };
    const saved = await answer(api.POST("/api/v1/dictionaries", { body }));
    onSaved?.({ terms: saved.terms, templates: saved.templates });
  }

  const ready = draft.name.trim() !== "" && filled(draft.terms).length > 0;
  return (
    <ActionDialog title="Save a dictionary" verb="Save" size="lg" ready={ready} action={save} onClose={onClose}>
      <TextInput
        label="Name"
        description="Under a name that is taken, it becomes the next version. Earlier ones stay."
        maxLength={120}
        value={draft.name}
        onChange={(event) => change({ name: event.currentTarget.value })}
        data-autofocus
      />
      <Lines list="terms" lists={draft} onChange={change} />
      <Lines list="templates" lists={draft} onChange={change} />
      <Checkbox
        label="A pathologist has curated these terms"
        checked={draft.curated_by_pathologist}
        onChange={(event) => change({ curated_by_pathologist: event.currentTarget.checked })}
      />
    </ActionDialog>
  );
}
