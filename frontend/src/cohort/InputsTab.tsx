import { useState } from "react";
import { Views } from "../components/Views";
import { FeaturesTab } from "../features/FeaturesTab";
import { SlidesTab } from "../slides/SlidesTab";
import { useCohort } from "./useCohort";
import { useInputs } from "./useInputs";

const VIEWS = {
  slides: { label: "Slides", content: <SlidesTab /> },
  features: { label: "Features from elsewhere", content: <FeaturesTab /> },
};

export function InputsTab() {
  const { cohort } = useCohort();
  const [initial] = useState(useInputs(cohort.id).onlyFeatures ? "features" : "slides");
  return <Views views={VIEWS} initial={initial} />;
}
