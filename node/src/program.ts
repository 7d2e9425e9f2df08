// The program that the package carries, and how it spells options and results.
import { join } from "node:path";

import { type Criteria, PixclError } from "./types.js";

export function programPath(): string {
  return process.env.PIXCL_PROGRAM || join(__dirname, "..", "native", "pixcl");
}

/** A misspelt option would otherwise change what passes, unseen. */
export function refuseUnknown(leftOver: object): void {
  const [name] = Object.keys(leftOver);
  if (name !== undefined) throw new PixclError("argument", `unknown option '${name}'`);
}

/** The criteria that are set, by the library's names and as its text. */
export function spell(criteria: Criteria): Record<string, string> {
  const { metric, threshold, includeAA, ignore = [], allow, ...unknown } = criteria;
  refuseUnknown(unknown);
  const areas = ignore.flatMap(({ x, y, width, height }) => [x, y, width, height]).map(String);
  const all = {
    metric,
    threshold,
    include_aa: includeAA ? "true" : undefined,
    ignore: areas.join(",") || undefined,
    allow,
  };
  const set = Object.entries(all).filter(([, value]) => value !== undefined);
  return Object.fromEntries(set.map(([name, value]) => [name, String(value)]));
}

/** Parses the program's JSON, with names such as `total_pixels` as `totalPixels`. */
export function parseResults(text: string): unknown {
  const rename = (name: string) => name.replace(/_[a-z]/g, (pair) => pair.slice(1).toUpperCase());
  return JSON.parse(text, (_, value: unknown) =>
    value && typeof value === "object" && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).map(([name, item]) => [rename(name), item]))
      : value,
  );
}
