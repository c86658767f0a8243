import { Select } from "@mantine/core";
import { useMutation, useSuspenseQuery } from "@tanstack/react-query";
import { encodersQuery } from "../api/queries";
import { Callout } from "../components/Callout";
import { encoderOptions } from "../models/encoders";
import { useMay } from "../sharing/roles";
import { changeSet, type FeatureSet } from "./sets";

const OTHER = { value: "other", label: "Another one, or not known" };

export function SetEncoder({ featureSet }: { featureSet: FeatureSet }) {
  const { encoders } = useSuspenseQuery(encodersQuery).data;
  const confirming = useMutation({ mutationFn: (encoder: string | null) => changeSet(featureSet, { encoder }) });
  const { encoder, resolved_encoder, needs_encoder } = featureSet;
  const mayEdit = useMay("editor");
  return (
    <>
      <Callout kind="warning" title="Which encoder made these features?">
        {needs_encoder &&
          mayEdit &&
          "The files do not name one that SlideSage knows. A model can be trained without it, but concepts need it."}
      </Callout>
      <Select
        label="Made with"
        description={!encoder && resolved_encoder && "As the files state."}
        placeholder={mayEdit ? "Choose the encoder" : "Not known"}
        w={360}
        searchable
        clearable={encoder !== null}
        clearButtonProps={{ "aria-label": "Leave it to the files" }}
        data={[OTHER, ...encoderOptions(encoders)]}
        disabled={!mayEdit || confirming.isPending}
        value={encoder ?? resolved_encoder}
        onChange={(name) => confirming.mutate(name)}
      />
    </>
  );
}
