// playwright.test.js runs this in the Playwright example's project.
import { readdirSync } from "node:fs";

import { expect as base, test } from "@playwright/test";
import { toMatchImageSnapshot } from "pixcl/playwright";

const expect = base.extend({ toMatchImageSnapshot });

const square = (side) => `<div style="width: ${side}px; height: 10px; background: black"></div>`;

for (const title of ["a name", `a name that is ${"very ".repeat(20)}long`]) {
  test(title, async ({ page }, info) => {
    await page.setContent(square(10));
    await expect(page).toMatchImageSnapshot();
    const written = readdirSync(info.snapshotDir);
    await expect(page).toHaveScreenshot();
    expect(readdirSync(info.snapshotDir)).toEqual(written);
  });
}

test("allowances", async ({ page }) => {
  const match = (options) => expect(page).toMatchImageSnapshot(["in", "a.png"], options);
  await page.setContent(square(10));
  await match();
  await page.setContent(square(15));
  await match({ maxDiffPixels: 50 });
  await match({ maxDiffPixelRatio: 0.001 });
  await match({ ignore: [{ x: 0, y: 0, width: 30, height: 30 }] });
  await expect(match()).rejects.toThrow("50 of 256000 pixels");
  await expect(match({ maxDiffPixels: 49, maxDiffPixelRatio: 1 })).rejects.toThrow("differ");
  await expect(
    match({ maxDiffPixelRatio: 1, clip: { x: 0, y: 0, width: 9, height: 9 } }),
  ).rejects.toThrow("is 9x9");
  await expect(match({ maxDifPixels: 50 })).rejects.toThrow("unknown option");
});

test("a page that keeps changing gets no baseline", async ({ page }) => {
  await page.setContent(
    "<script>setInterval(() => (document.body.innerText = performance.now()), 5)</script><body>",
  );
  const match = expect(page).toMatchImageSnapshot({ threshold: 0, includeAA: true });
  await expect(match).rejects.toThrow("kept changing");
});
