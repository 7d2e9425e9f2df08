// The example project for Jest.
const assert = require("node:assert/strict");
const { test } = require("node:test");

const { bytes, checkRetries, followBaselines, Project } = require("./project.js");
const { countingProgram, example, write } = require("./support.js");

const project = new Project("jest");

test("Jest creates, checks and updates baselines", () => followBaselines(project, "chart.js"));
test("Jest fails each retry", () => checkRetries(project, `jest.retryTimes(2); test("it",`));

test("Jest starts a process for each worker, not for each file", () => {
  const file = `jest.useFakeTimers();
    test("it", () => expect(${bytes()}).toMatchImageSnapshot());
    test("compare", async () => {
      const { testSize } = await require("pixcl").compare(${bytes()}, ${bytes()});
      expect(testSize).toStrictEqual({ width: 60, height: 40 });
    });`;
  for (let i = 0; i < 6; i++) write(project.cwd, { [`many/${i}.test.js`]: file });
  for (const [flag, most] of [
    ["--detectOpenHandles", 1],
    ["--maxWorkers=2", 2],
  ]) {
    const program = countingProgram();
    const printed = project.test(["many/", flag, "--no-cache"], { PIXCL_PROGRAM: program.path });
    assert.doesNotMatch(printed, /open handle|exit gracefully|did not exit/);
    assert.ok(program.pids().length >= 1 && program.pids().length <= most);
  }
});

test("the manual's example for Jest runs", () => {
  const source = `const renderChart = () => ${bytes()}; ${example("pixcl/jest")}`;
  write(project.cwd, { "manual.test.js": source });
  assert.match(project.test(["manual"]), /Snapshots:? +1 written/);
});
