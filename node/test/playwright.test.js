// The example project for Playwright.
const assert = require("node:assert/strict");
const fs = require("node:fs");
const { join } = require("node:path");
const { test } = require("node:test");

const { Project } = require("./project.js");
const { example, write } = require("./support.js");

const project = new Project("playwright");
const baselines = () => project.list("shop.spec.js-snapshots");

test("Playwright creates baselines locally, and not in CI", () => {
  assert.match(project.test([], { CI: "true", status: 1 }), /There is no baseline/);
  assert.deepEqual(baselines(), []);
  project.test([]);
  assert.deepEqual(baselines(), [
    "button-linux.png",
    "product-linux.png",
    "the-page-but-for-its-clock-1-linux.png",
  ]);
});

test("Playwright attaches a difference, and updates it", () => {
  project.edit("shop.html", "#2f5fe0", "#e0a02f");
  const printed = project.test(["--grep=product"], { status: 1 });
  assert.match(printed, /\d+ of \d+ pixels differ/);
  for (const role of ["expected", "actual", "diff"]) {
    assert.ok(project.list("test-results").some((path) => path.endsWith(`linux-${role}.png`)));
  }
  assert.match(printed, /Expected: .*\n.*Received: .*\n.*Diff: /);
  project.test(["--update-snapshots"], { CI: "true" });
  project.test([], { CI: "true" });
});

test("Playwright shares baselines with toHaveScreenshot(), and follows its options", () => {
  fs.copyFileSync(join(__dirname, "playwright.spec.mjs"), join(project.cwd, "more.spec.mjs"));
  assert.match(project.test(["more"]), /4 passed/);
});

test("the manual's example for Playwright runs", () => {
  const source = `${example("pixcl/playwright")}
    test.use({ baseURL: "http://localhost" });
    test.beforeEach(({ page }) => page.route("**", (route) => route.fulfill({ path: "shop.html" })));`;
  write(project.cwd, { "manual.spec.js": source });
  project.test(["manual"]);
  assert.equal(project.list("manual.spec.js-snapshots").length, 2);
});
