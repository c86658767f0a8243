import { Button, Menu } from "@mantine/core";
import { IconDownload } from "@tabler/icons-react";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import type { Schemas } from "../api/client";
import { resultsQuery } from "../api/queries";
import { urls } from "../api/urls";

const LABELS: Record<string, string> = {
  "report.html": "Report, as one HTML file",
  "predictions.csv": "Patients and predictions, as CSV",
  "concepts.csv": "Concept profile, as CSV",
  "model.zip": "Trained model, as ZIP",
  "summary.json": "Summary, as JSON",
};

export function Downloads({ analysis }: { analysis: Schemas["AnalysisOut"] }) {
  const { data: results } = useQuery({ ...resultsQuery(analysis), placeholderData: keepPreviousData });
  return (
    <Menu>
      <Menu.Target>
        <Button leftSection={<IconDownload size={16} />} disabled={!results}>
          Download
        </Button>
      </Menu.Target>
      <Menu.Dropdown>
        {results?.downloads.map((name) => (
          <Menu.Item key={name} component="a" href={urls.download(analysis.id, name)} download>
            {LABELS[name] ?? name}
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}
