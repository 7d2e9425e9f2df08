import type {} from "expect";

import type { MatchImageSnapshotOptions } from "./snapshot/options.js";

export { configureToMatchImageSnapshot, toMatchImageSnapshot } from "./snapshot/matcher.js";
export type { MatchImageSnapshotOptions };

// For Jest's globals, as @types/jest describes them.
declare global {
  namespace jest {
    interface Matchers<R, T = {}> {
      toMatchImageSnapshot(options?: MatchImageSnapshotOptions): R;
    }
  }
}

// For @jest/globals.
declare module "expect" {
  interface Matchers<R extends void | Promise<void>, T = unknown> {
    toMatchImageSnapshot(options?: MatchImageSnapshotOptions): R;
  }
}
