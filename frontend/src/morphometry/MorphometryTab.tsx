import { useState, type ReactNode } from "react";
import { Views } from "../components/Views";
import { JoinView } from "./JoinView";
import type { View } from "./links";
import { Glossary } from "./measuring/Glossary";
import { MeasurementView } from "./measuring/MeasurementView";
import { TablesView } from "./measuring/TablesView";
import { OutlinesView } from "./outlines/OutlinesView";
import { SegmentersView } from "./outlines/SegmentersView";
import { useStanding } from "./standing";
import { FusionsView } from "./fusions/FusionsView";

const VIEWS: Record<View, { label: string; content: ReactNode }> = {
  outlines: { label: "1. Outlines", content: <OutlinesView /> },
  measurement: { label: "2. Measurement", content: <MeasurementView /> },
  fusions: { label: "3. Fusion studies", content: <FusionsView /> },
  models: { label: "Check a model", content: <JoinView /> },
  segmenters: { label: "Segmenters", content: <SegmentersView /> },
  tables: { label: "Imported tables", content: <TablesView /> },
  glossary: { label: "Glossary", content: <Glossary /> },
};

export function MorphometryTab() {
  const { measurement, sources } = useStanding();
  const [initial] = useState<View>(
    sources.length ? "fusions" : measurement.state === "new" ? "outlines" : "measurement",
  );
  return <Views views={VIEWS} initial={initial} />;
}
