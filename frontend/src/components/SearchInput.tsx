import { TextInput } from "@mantine/core";
import { IconSearch } from "@tabler/icons-react";

export const matches = (text: string, search: string) => text.toLowerCase().includes(search.trim().toLowerCase());

interface Props {
  label: string;
  initial: string;
  onSearch: (search: string) => void;
}

/** It keeps its own text: the address is updated too late to hold the caret in place. */
export function SearchInput({ label, initial, onSearch }: Props) {
  return (
    <TextInput
      type="search"
      aria-label={label}
      placeholder={label}
      leftSection={<IconSearch size={16} />}
      w={240}
      defaultValue={initial}
      onChange={(event) => onSearch(event.currentTarget.value)}
    />
  );
}
