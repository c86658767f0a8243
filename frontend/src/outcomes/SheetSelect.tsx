import { Loader, Select } from "@mantine/core";
import { useMutation, useQueryClient } from "@tanstack/react-query";
import { tableQuery } from "../api/queries";
import { useQueryParams } from "../app/address";
import type { Table } from "./mapping";

/** A sheet is read before the screen goes to it, so that one without a table costs none of the choices made. */
export function SheetSelect({ table }: { table: Table }) {
  const [, change] = useQueryParams<"sheet">();
  const client = useQueryClient();
  const reading = useMutation({ mutationFn: (sheet: string) => client.fetchQuery(tableQuery(table.id, sheet)) });
  return (
    <Select
      label="Sheet"
      data={table.sheets}
      value={table.sheet}
      allowDeselect={false}
      rightSection={reading.isPending ? <Loader size="xs" /> : undefined}
      onChange={(sheet) => sheet && reading.mutate(sheet, { onSuccess: () => change({ sheet }) })}
    />
  );
}
