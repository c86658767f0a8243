import { Select } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import type { Schemas } from "../api/client";
import { tableQuery } from "../api/queries";
import type { SettingsProps } from "./settings";

/** The server derives this column from ids such as TCGA-B0-4697. */
const TCGA_SITE = "Site in the TCGA barcode";

export function SitesApart({
  outcomeSet,
  settings,
  onChange,
}: SettingsProps & { outcomeSet: Schemas["OutcomeSetOut"] }) {
  const { data: table } = useQuery(tableQuery(outcomeSet.table_id, outcomeSet.mapping.sheet));
  const used = Object.values(outcomeSet.mapping);
  const columns = table?.columns.map(({ name }) => name).filter((name) => !used.includes(name)) ?? [];
  const fromTcga = table?.first_rows.flat().some((cell) => /^TCGA-\w\w-/i.test(cell));
  return (
    <Select
      label="Keep sites apart"
      description="Each patient is tested by a model that saw nobody of their site. It needs five sites, and trains 20 more models to find what chance is."
      placeholder="No. Choose the column that holds the site"
      searchable
      clearable
      clearButtonProps={{ "aria-label": "Do not keep sites apart" }}
      data={fromTcga ? [TCGA_SITE, ...columns] : columns}
      value={settings.sites_apart}
      onChange={(sites_apart) => onChange({ sites_apart })}
    />
  );
}
