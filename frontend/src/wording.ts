/** Numbers as a reader would say them. */

const LOCALE = "en-GB";

export const number = (value: number, digits = 0) => value.toLocaleString(LOCALE, { maximumFractionDigits: digits });

export const count = (value: number, noun: string, plural = `${noun}s`) =>
  `${number(value)} ${value === 1 ? noun : plural}`;

export const percent = (share: number) => `${Math.floor(100 * share)}%`;

export const roundedPercent = (share: number) => `${Math.round(100 * share)}%`;

export const magnification = (times: number) => `${number(times, times < 10 ? 1 : 0)}×`;

export const date = (iso: string) => new Date(iso).toLocaleDateString(LOCALE, { dateStyle: "medium" });

export const moment = (iso: string) =>
  new Date(iso).toLocaleString(LOCALE, { dateStyle: "medium", timeStyle: "medium" });

export const anyOf = (names: string[]) => new Intl.ListFormat(LOCALE, { type: "disjunction" }).format(names);

export const pValue = (p: number) => (p < 0.001 ? "< 0.001" : `= ${p.toFixed(3)}`);

export function bytes(size: number): string {
  const units = ["B", "kB", "MB", "GB", "TB"];
  const power = Math.min(Math.floor(Math.log10(Math.max(size, 1)) / 3), units.length - 1);
  const scaled = size / 1000 ** power;
  return `${number(scaled, scaled < 10 ? 1 : 0)} ${units[power]}`;
}

/** Every duration here is an estimate, and is worded as one. */
export function duration(seconds: number): string {
  if (seconds < 50) return "under a minute";
  if (seconds < 90 * 60) return `about ${count(Math.round(seconds / 60), "minute")}`;
  if (seconds < 48 * 3600) return `about ${count(Math.round(seconds / 3600), "hour")}`;
  return `about ${count(Math.round(seconds / 86400), "day")}`;
}
