// The life of the `pixcl serve` process.
const assert = require("node:assert/strict");
const fs = require("node:fs");
const { join } = require("node:path");
const { test } = require("node:test");
const { setTimeout: sleep } = require("node:timers/promises");

const { compare, compareSync } = require("pixcl");

const { Decoder, encode } = require("../dist/messages.js");
const { countingProgram, damaged, picture, random, run, scratch } = require("./support.js");

const [before, after] = [picture(), picture({ discs: 8 })];

function useProgram(program = countingProgram()) {
  process.env.PIXCL_PROGRAM = program.path;
  return program;
}

/** One that has ended may wait for long to be reaped, in a container. */
function isRunning(pid) {
  try {
    return !fs.readFileSync(`/proc/${pid}/stat`, "utf8").includes(") Z ");
  } catch {
    return false;
  }
}

test("a thousand comparisons, and bad pictures among them, share one process", async () => {
  const program = useProgram();
  const pending = Array.from({ length: 500 }, () => compare(before, after));
  for (let i = 0; i < 500; i++) assert.equal(compareSync(before, before).passed, true);
  assert.throws(() => compareSync(before, damaged()), { code: "format" });
  for (const result of await Promise.all(pending)) assert.equal(result.passed, false);
  assert.equal(program.pids().length, 1);
});

test("it is restarted if it dies, idle or at work", async () => {
  const program = useProgram();
  const { differentPixels } = compareSync(before, after);
  process.kill(program.pids()[0], "SIGKILL");
  assert.equal(compareSync(before, after).differentPixels, differentPixels);

  process.kill(program.pids()[1], "SIGSTOP");
  const pending = Array.from({ length: 20 }, () => compare(before, after));
  await sleep(100);
  process.kill(program.pids()[1], "SIGKILL");
  for (const result of await Promise.all(pending)) {
    assert.equal(result.differentPixels, differentPixels);
  }
  assert.equal(program.pids().length, 3);
});

test("a program that always dies, or is missing, is an error and no hang", async () => {
  const { path } = useProgram({ path: join(scratch(), "pixcl") });
  assert.throws(() => compareSync(before, after), { code: "failed", message: /not be started/ });
  fs.writeFileSync(path, "#!/bin/sh\nexit 3\n", { mode: 0o755 });
  const failure = { code: "failed", message: /ended with status 3/ };
  await Promise.all([1, 2, 3].map(() => assert.rejects(compare(before, after), failure)));
});

for (const [ending, call] of Object.entries({
  "after an answer": "compare(a, a).then((result) => console.log(result.status))",
  "after blocking": "console.log(compareSync(a, a).status)",
  "by process.exit()": "console.log(compareSync(a, a).status); compare(a, a); process.exit()",
})) {
  test(`Node ends ${ending}, and the process with it`, async () => {
    const program = useProgram();
    const path = join(scratch({ "a.png": before }), "a.png");
    const script = `const { compare, compareSync } = require("pixcl"), a = process.argv[1]; ${call}`;
    assert.equal(run([process.execPath, "-e", script, path], { cwd: __dirname }), "same\n");
    for (let i = 0; i < 100 && isRunning(program.pids()[0]); i++) await sleep(50);
    assert.equal(isRunning(program.pids()[0]), false);
  });
}

test("messages are found however the stream is cut", () => {
  const below = random(1);
  const several = (most, make) => Array.from({ length: 1 + below(most) }, make);
  for (let trial = 0; trial < 300; trial++) {
    const part = () => Buffer.from(several(20, () => below(256))).subarray(below(3) * 10);
    const messages = several(5, () => several(4, part));
    const stream = Buffer.concat(messages.flatMap(encode));
    const [decoder, found] = [new Decoder(), []];
    for (let at = 0; at < stream.length; ) {
      found.push(...decoder.push(stream.subarray(at, (at += below(1 + trial) + 1))));
    }
    assert.deepEqual(found, messages);
  }
});
