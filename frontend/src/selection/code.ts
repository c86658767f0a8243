/** A set of patients as text for the address: a bit for each, so 5,000 take 840 characters. */

const DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
const BITS = 6;

/** Patients are known by position, so a code is tied to the list of their names. This is FNV-1a. */
export function stampOf(names: string[]): string {
  let hash = 0x811c9dc5;
  for (const character of names.join("\n")) hash = Math.imul(hash ^ character.codePointAt(0)!, 0x01000193);
  return (hash >>> 0).toString(36);
}

export function encode(positions: Iterable<number>, stamp: string): string | null {
  const digits: (number | undefined)[] = [];
  for (const position of positions) {
    const digit = Math.floor(position / BITS);
    digits[digit] = (digits[digit] ?? 0) | (1 << (position % BITS));
  }
  return digits.length ? `${stamp}.${Array.from(digits, (digit) => DIGITS[digit ?? 0]).join("")}` : null;
}

/** Nobody, from a code that was made for other patients. */
export function decode(code: string, stamp: string, patients: number): Set<number> {
  const [madeFor, text = ""] = code.split(".");
  const digits = madeFor === stamp ? Array.from(text, (digit) => Math.max(0, DIGITS.indexOf(digit))) : [];
  const isSet = (position: number) => ((digits[Math.floor(position / BITS)] ?? 0) >> (position % BITS)) & 1;
  return new Set([...Array(patients).keys()].filter(isSet));
}
