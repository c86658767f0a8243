import { Select, type SelectProps } from "@mantine/core";

export interface Person {
  id: string;
  name: string;
  email?: string | null;
}

/** With addresses, since two people can have one name. */
export function PersonSelect({ people, ...select }: SelectProps & { people: Person[] }) {
  return (
    <Select
      searchable
      limit={100}
      nothingFoundMessage="Nobody matches"
      data={people.map(({ id, name, email }) => ({ value: id, label: email ? `${name} (${email})` : name }))}
      {...select}
    />
  );
}
