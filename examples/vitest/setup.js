import { configureToMatchImageSnapshot } from "pixcl/vitest";
import { expect } from "vitest";

expect.extend({
  toMatchImageSnapshot: configureToMatchImageSnapshot({ customDiffConfig: { threshold: 0.05 } }),
});
