// The example project for Vitest.
const { test } = require("node:test");

const { checkRetries, followBaselines, Project } = require("./project.js");

const project = new Project("vitest");

test("Vitest creates, checks and updates baselines", () => followBaselines(project, "disc.js"));
test("Vitest works in threads", () => void project.test(["--pool=threads"], { CI: "true" }));
test("Vitest fails each retry", () =>
  checkRetries(project, `import { expect, test } from "vitest"; test("it", { retry: 2 },`));
