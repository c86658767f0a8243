/** Reading and writing the parts of the address that restore a screen. */

import { useParams, useSearchParams } from "react-router";

/** A parameter that the screen's route guarantees. */
export function usePathParam(name: string): string {
  const value = useParams()[name];
  if (value === undefined) throw new Error(`The route has no parameter ${name}.`);
  return value;
}

/** For a change that builds on a parameter's value: what has been rendered may be a change behind. */
export const paramNow = (name: string) => new URLSearchParams(location.search).get(name) ?? undefined;

/** The query string as state. A change replaces the entry in the history, so that Back leaves the screen. */
export function useQueryParams<Name extends string>() {
  const [params, setParams] = useSearchParams();

  function change(changes: Partial<Record<Name, string | null>>, flushSync = false) {
    // From the address itself, which may be ahead of what has been rendered.
    const next = new URLSearchParams(location.search);
    for (const [name, value] of Object.entries<string | null | undefined>(changes)) {
      if (value) next.set(name, value);
      else next.delete(name);
    }
    setParams(next, { replace: true, preventScrollReset: true, flushSync });
  }

  return [Object.fromEntries(params) as Partial<Record<Name, string>>, change] as const;
}
