import { Checkbox } from "@mantine/core";

interface Props {
  exact: boolean;
  onChange: (changes: { exact: boolean }) => void;
}

export function ExactArithmetic({ exact, onChange }: Props) {
  return (
    <Checkbox
      label="Exact arithmetic"
      description="Compute at full precision, which is slower. Otherwise a faster precision is used, if it gives nearly the same features on a sample of this cohort's patches."
      checked={exact}
      onChange={(event) => onChange({ exact: event.currentTarget.checked })}
    />
  );
}
