import { useQuery } from "@tanstack/react-query";
import { Hint } from "../components/Section";
import { count } from "../wording";
import { binRulesQuery } from "./queries";

/** What every dialog that deletes ends with. */
export function BinNote() {
  const { data: rules } = useQuery(binRulesQuery);
  return <Hint>You can undo this from the bin{rules && ` for ${count(rules.days, "day")}`}.</Hint>;
}
