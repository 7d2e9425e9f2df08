import { expect as base, test } from "@playwright/test";
import { toMatchImageSnapshot } from "pixcl/playwright";

const expect = base.extend({ toMatchImageSnapshot });

test.beforeEach(({ page }) => page.goto(new URL("shop.html", import.meta.url).href));

test("the page, but for its clock", async ({ page }) => {
  await expect(page).toMatchImageSnapshot({ fullPage: true, mask: [page.locator("time")] });
});

test("a product, and its button", async ({ page }) => {
  await expect(page.locator("article")).toMatchImageSnapshot("product.png", { maxDiffPixels: 10 });
  await expect(await page.getByRole("button").screenshot()).toMatchImageSnapshot("button.png");
});
