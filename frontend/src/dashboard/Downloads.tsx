import { keepPreviousData, useQuery } from "@tanstack/react-query";
import type { Schemas } from "../api/client";
import { resultsQuery } from "../api/results";
import { urls } from "../api/urls";
import { DownloadMenu } from "../components/DownloadMenu";

export function Downloads({ analysis }: { analysis: Schemas["AnalysisOut"] }) {
  const { data: results } = useQuery({ ...resultsQuery(analysis), placeholderData: keepPreviousData });
  return <DownloadMenu names={results?.downloads} urlOf={(name) => urls.download("analyses", analysis.id, name)} />;
}
