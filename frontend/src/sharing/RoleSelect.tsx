import { NativeSelect, type NativeSelectProps } from "@mantine/core";
import { ROLES, type Role } from "./roles";

export function RoleSelect({ onRole, ...select }: NativeSelectProps & { onRole: (role: Role) => void }) {
  return (
    <NativeSelect
      w={110}
      flex="none"
      data={Object.entries(ROLES).map(([value, { title }]) => ({ value, label: title }))}
      onChange={(event) => onRole(event.currentTarget.value as Role)}
      {...select}
    />
  );
}
