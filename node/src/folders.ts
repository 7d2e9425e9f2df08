// Two folders, by one run of `pixcl diff`.
import { execFile } from "node:child_process";
import { statSync } from "node:fs";
import { resolve } from "node:path";

import { parseResults, programPath, spell } from "./program.js";
import { type Comparison, type Criteria, type Metric, PixclError, type Size } from "./types.js";

export interface FolderOptions extends Criteria {
  /** Compare only the pictures whose name or relative path matches any of these patterns. */
  match?: readonly string[];
  /** A folder for a page on which to review the differences, as `index.html`. */
  report?: string;
  /** A folder for the overlay of each pair that differs. */
  output?: string;
  /** A folder for the mask of each pair that differs. */
  mask?: string;
  /** A file with a JUnit test case for each pair. */
  junit?: string;
  /** A file with a row for each pair. */
  csv?: string;
  /** Copy changed and added pictures over their baselines. */
  update?: boolean;
}

interface Uncompared {
  status: "added" | "removed" | "unreadable" | "failed";
  /** For "unreadable" and "failed". */
  error?: string;
  baselineSize: Size | null;
  testSize: Size | null;
}

export type Pair = (Comparison | Uncompared) & {
  /** Relative to the folders. */
  name: string;
  /** Only with `update`. */
  updated?: boolean;
};

export interface FolderResult {
  /** Whether every pair is "same". */
  passed: boolean;
  baseline: string;
  test: string;
  metric: Metric;
  counts: Record<Pair["status"], number>;
  /** By name. */
  pairs: Pair[];
  seconds: number;
}

const EXIT_DIFFERENT = 1;

function flags(options: FolderOptions): string[] {
  const { match = [], update, report, output, mask, junit, csv, ...criteria } = options;
  const { include_aa: includeAA, ...values } = spell(criteria);
  const paths = Object.entries({ report, output, mask, junit, csv });
  return [
    ...Object.entries(values).map(([name, value]) => `--${name}=${value}`),
    ...paths.flatMap(([name, path]) => (path ? [`--${name}=${resolve(path)}`] : [])),
    ...match.map((pattern) => `--match=${pattern}`),
    ...(includeAA ? ["--include-aa"] : []),
    ...(update ? ["--update"] : []),
  ];
}

/**
 * Compares the pictures of two folders, paired by their relative paths. A pair that cannot be read
 * is in the result, and does not stop the rest. Other trouble rejects with a `PixclError`.
 */
export async function compareFolders(
  baseline: string,
  test: string,
  options: FolderOptions = {},
): Promise<FolderResult> {
  if (!statSync(test, { throwIfNoEntry: false })?.isDirectory()) {
    throw new PixclError("io", `${test} is not a folder`);
  }
  const words = ["diff", "--json", ...flags(options), resolve(baseline), resolve(test)];
  return new Promise((fulfil, reject) => {
    execFile(programPath(), words, { maxBuffer: Infinity }, (error, printed, complaint) => {
      if (printed && !error?.signal) {
        const result = { passed: !error, ...(parseResults(printed) as object) } as FolderResult;
        const { unreadable, failed } = result.counts;
        if (!error || error.code === EXIT_DIFFERENT || unreadable || failed) return fulfil(result);
      }
      reject(new PixclError("failed", complaint.trim() || String(error?.message)));
    });
  });
}
