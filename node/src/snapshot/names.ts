// A snapshot's files, named as jest-image-snapshot names them.
import { basename, dirname, join } from "node:path";

import kebabCase from "lodash/kebabCase.js";

import type { MatchImageSnapshotOptions as Options } from "./options.js";

/** What Jest and Vitest keep for a test file's snapshots, of any kind. */
export interface SnapshotState extends Record<Outcome, number> {
  _counters: Map<string, number>;
  _updateSnapshot: "all" | "new" | "none";
}

export type Outcome = "added" | "updated" | "matched" | "unmatched";

interface VitestTask {
  result?: { retryCount?: number; repeatCount?: number };
}

/** The part of a matcher's `this` that is used. */
export interface TestContext {
  testPath: string;
  currentTestName: string;
  currentConcurrentTestName?: () => string | undefined;
  isNot: boolean;
  snapshotState: SnapshotState;
  task?: VitestTask;
}

const attempts = new WeakMap<VitestTask, { label: string; taken: number }>();

/**
 * Vitest winds the counter back only for its own snapshots when it runs a test again. The second
 * attempt would get a new name, write a baseline and pass.
 */
function takenInLastAttempt(context: TestContext): number {
  const worker = (globalThis as { __vitest_worker__?: { current?: VitestTask } }).__vitest_worker__;
  const task = context.task ?? worker?.current;
  if (!task) return 0;
  const label = `${task.result?.retryCount ?? 0} ${task.result?.repeatCount ?? 0}`;
  const last = attempts.get(task) ?? { label, taken: 0 };
  const again = last.label !== label;
  attempts.set(task, { label, taken: again ? 1 : last.taken + 1 });
  return again ? last.taken : 0;
}

/** Each call advances the test's counter. */
function nextIdentifier(context: TestContext, custom: Options["customSnapshotIdentifier"]): string {
  const { testPath, snapshotState } = context;
  const currentTestName = context.currentConcurrentTestName?.() ?? context.currentTestName;
  const before = snapshotState._counters.get(currentTestName) ?? 0;
  const counter = before - takenInLastAttempt(context) + 1;
  snapshotState._counters.set(currentTestName, counter);
  const defaultIdentifier = kebabCase(`${basename(testPath)}-${currentTestName}-${counter}`);
  if (typeof custom !== "function") return custom || `${defaultIdentifier}-snap`;
  return custom({ testPath, currentTestName, counter, defaultIdentifier }) || defaultIdentifier;
}

export function nextPaths(context: TestContext, options: Options) {
  const name = nextIdentifier(context, options.customSnapshotIdentifier);
  const folder =
    options.customSnapshotsDir || join(dirname(context.testPath), "__image_snapshots__");
  const {
    customDiffDir = join(folder, "__diff_output__"),
    customReceivedDir = join(folder, "__received_output__"),
    customReceivedPostfix = "-received",
  } = options;
  return {
    baseline: join(folder, `${name}.png`),
    diff: join(customDiffDir, `${name}-diff.png`),
    received: join(customReceivedDir, `${name}${customReceivedPostfix}.png`),
  };
}
