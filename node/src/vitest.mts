import type {} from "vitest";

import type { MatchImageSnapshotOptions } from "./snapshot/options.js";

export { configureToMatchImageSnapshot, toMatchImageSnapshot } from "./snapshot/matcher.js";
export type { MatchImageSnapshotOptions };

declare module "vitest" {
  interface Assertion {
    toMatchImageSnapshot(options?: MatchImageSnapshotOptions): void;
  }
}
