// A user's code, which is only checked and never run.
import { expect as playwright, type Page } from "@playwright/test";
import { expect as jest } from "expect";
import { compare, compareFolders } from "pixcl";
import * as forJest from "pixcl/jest";
import * as forPlaywright from "pixcl/playwright";
import * as forVitest from "pixcl/vitest";
import { expect as vitest } from "vitest";

declare const page: Page;
declare const bytes: Buffer;

(await compare("a.png", bytes, { allow: "1%" })).differentPixels satisfies number;
// @ts-expect-error
await compare("a.png", bytes, { metric: "nearest" });
for (const pair of (await compareFolders("a", "b")).pairs) {
  if (pair.status === "changed") pair.differentPixels satisfies number;
}

jest.extend({ toMatchImageSnapshot: forJest.toMatchImageSnapshot });
jest(bytes).toMatchImageSnapshot({ failureThreshold: 1 });
// @ts-expect-error
jest(bytes).toMatchImageSnapshot({ failureThreshold: "1" });

vitest.extend({ toMatchImageSnapshot: forVitest.toMatchImageSnapshot });
vitest(bytes).toMatchImageSnapshot({ blur: 1 });

const expect = playwright.extend({ toMatchImageSnapshot: forPlaywright.toMatchImageSnapshot });
await expect(page).toMatchImageSnapshot("a.png", { fullPage: true });
await expect(page.locator("p")).toMatchImageSnapshot({ maxDiffPixels: 1 });
await expect(bytes).toMatchImageSnapshot();
// @ts-expect-error
await expect(1).toMatchImageSnapshot();
