import { Page } from "../components/Page";
import { Views } from "../components/Views";
import { DictionariesTab } from "../dictionaries/DictionariesTab";
import { EncodersTab } from "./EncodersTab";
import { TrainedTab } from "./TrainedTab";

const VIEWS = {
  encoders: { label: "Encoders", content: <EncodersTab /> },
  trained: { label: "Trained models", content: <TrainedTab /> },
  dictionaries: { label: "Dictionaries", content: <DictionariesTab /> },
};

export function ModelsScreen() {
  return (
    <Page title="Models" back={{ to: "/", label: "All cohorts" }}>
      <Views views={VIEWS} initial="encoders" />
    </Page>
  );
}
