import { useSuspenseQueries } from "@tanstack/react-query";
import { useParams } from "react-router";
import { analysesQuery, conceptsQuery, dictionariesQuery, encodersQuery, outcomeSetsQuery } from "../api/queries";
import { useQueryParams } from "../app/address";
import { NotFound } from "../app/NotFound";
import { useCohort } from "../cohort/useCohort";
import { useInputs } from "../cohort/useInputs";
import { Page } from "../components/Page";
import { limitInAddress } from "../limits/limit";
import { AnalysisForm } from "./AnalysisForm";
import { defaultSettings } from "./settings";

export function AnalysisFormScreen() {
  const { cohort, links } = useCohort();
  const { analysisId } = useParams();
  const [address] = useQueryParams<"like" | "limit">();
  const [analyses, outcomeSets, encoders, dictionaries, concepts] = useSuspenseQueries({
    queries: [
      // The form copies its first values once, so they must not come from a list that is out of date.
      { ...analysesQuery(cohort.id), queryKey: ["analyses", cohort.id, "to edit"], gcTime: 0 },
      outcomeSetsQuery(cohort.id),
      encodersQuery,
      dictionariesQuery,
      conceptsQuery(cohort.id),
    ],
  });
  const { featureSets, onlyFeatures } = useInputs(cohort.id);
  const existing = analyses.data.find(({ id }) => id === analysisId);
  if (analysisId && !existing) return <NotFound />;

  // A limit that was previewed starts from that analysis's settings, so that it finds the same features.
  const like = analyses.data.find(({ id }) => id === address.like);
  const limit = limitInAddress(address.limit);
  const pattern = existing ?? like;
  const name = existing?.name ?? (like ? `${like.name.slice(0, 240)}, limited` : "");
  const outcomeSetId = pattern ? pattern.outcome_set_id : (outcomeSets.data.at(-1)?.id ?? null);
  const settings = {
    ...defaultSettings(encoders.data.default, dictionaries.data[0]!, concepts.data),
    features: onlyFeatures ? featureSets.at(-1)!.id : null,
    ...pattern?.settings,
    ...(like && { repeat: null }),
    ...(limit && { limit }),
  };
  const back = existing
    ? { to: links.analysis(existing.id), label: existing.name }
    : { to: links.analyses, label: "Analyses" };
  return (
    <Page title={existing ? "Change the analysis" : "New analysis"} back={back}>
      <AnalysisForm existing={existing} initial={{ name, outcomeSetId, settings }} />
    </Page>
  );
}
