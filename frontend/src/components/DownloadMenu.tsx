import { Button, Menu } from "@mantine/core";
import { IconDownload } from "@tabler/icons-react";

const LABELS: Record<string, string> = {
  "report.html": "Report, as one HTML file",
  "tables.xlsx": "All tables, as Excel",
  "model.zip": "Trained model, as ZIP",
  "summary.json": "Summary, as JSON",
  "predictions.csv": "Patients and predictions",
  "concepts.csv": "Concept profile",
  "inputs.csv": "Hashes of the inputs",
};

const labelOf = (name: string) =>
  LABELS[name] ?? name.charAt(0).toUpperCase() + name.slice(1, -".csv".length).replaceAll("_", " ");

export function DownloadMenu({ names = [], urlOf }: { names?: string[]; urlOf: (name: string) => string }) {
  const items = (tables: boolean) =>
    names
      .filter((name) => name.endsWith(".csv") === tables)
      .map((name) => (
        <Menu.Item key={name} component="a" href={urlOf(name)} download>
          {labelOf(name)}
        </Menu.Item>
      ));
  return (
    <Menu>
      <Menu.Target>
        <Button leftSection={<IconDownload size={16} />} disabled={!names.length}>
          Download
        </Button>
      </Menu.Target>
      <Menu.Dropdown>
        {items(false)}
        <Menu.Label>One table, as CSV</Menu.Label>
        {items(true)}
      </Menu.Dropdown>
    </Menu>
  );
}
