// The matcher for Jest and Vitest, called directly and beside jest-image-snapshot's.
const assert = require("node:assert/strict");
const fs = require("node:fs");
const { join } = require("node:path");
const { test } = require("node:test");

const peer = require("jest-image-snapshot");
const ours = require("pixcl/jest");
const { PNG } = require("pngjs");

const { damaged, list, picture, ROOT, run, scratch } = require("./support.js");

const [before, after] = [picture(), picture({ discs: 8 })];
const BASELINE = "__image_snapshots__/a-test-js-shows-it-1-snap.png";

function context(folder, mode = "new", currentTestName = "shows it") {
  const counts = { added: 0, updated: 0, matched: 0, unmatched: 0 };
  const snapshotState = { _counters: new Map(), _updateSnapshot: mode, ...counts };
  return { testPath: join(folder, "a.test.js"), currentTestName, isNot: false, snapshotState };
}

/** All that a user can see of some runs of one test, each a mode and its pictures. */
function history(library, runs, options, name) {
  const folder = scratch();
  const own = typeof options === "function" ? options(folder) : options;
  const matcher = library.configureToMatchImageSnapshot({ runInProcess: true, noColors: true });
  const content = (path) => {
    const bytes = fs.readFileSync(join(folder, path));
    return path.endsWith("-diff.png") ? bytes.subarray(16, 24) : bytes; // its width and height
  };
  return runs.map(([mode, ...pictures]) => {
    const state = context(folder, mode, name);
    const results = pictures.map((each) => matcher.call(state, each, own));
    const said = ({ message }) =>
      message()
        .replaceAll(folder, "")
        .replace(/(not written).*/s, "$1");
    const files = list(folder).map((path) => [path, content(path)]);
    return [results.map(({ pass }) => pass), results.map(said), state.snapshotState, files];
  });
}

function assertAlike(...args) {
  assert.deepEqual(history(ours, ...args), history(peer, ...args));
}

const LIFE = [
  ["new", before, after],
  ["none", before, after],
  ["none", after, after],
  ["new", before.toString("base64"), new Uint8Array(before)],
  ["all", after, after],
  ["none", after, picture({ discs: 8, width: 66 })],
];

for (const options of [
  {},
  { failureThreshold: 5000 },
  { failureThreshold: 0.5, failureThresholdType: "percent" },
  { failureThreshold: 0.001, failureThresholdType: "percent" },
  { customDiffConfig: { threshold: 0.2, includeAA: true } },
  { diffDirection: "vertical" },
  { onlyDiff: true, storeReceivedOnFailure: true },
  { updatePassedSnapshot: true, failureThreshold: 5000 },
  { customSnapshotIdentifier: "one/name" },
]) {
  test(`it behaves alike with ${JSON.stringify(options)}`, () => assertAlike(LIFE, options));
}

test("it behaves alike with folders, names and hooks of the user's", () => {
  const hook = "exports.onBeforeWriteToDisc = ({ buffer }) => Buffer.concat([buffer]);";
  const runtimeHooksPath = join(scratch({ "hooks.js": hook }), "hooks.js");
  assertAlike(LIFE, (folder) => ({
    customSnapshotsDir: join(folder, "baselines"),
    customDiffDir: join(folder, "diffs"),
    customReceivedDir: join(folder, "received"),
    customReceivedPostfix: ".new",
    storeReceivedOnFailure: true,
    runtimeHooksPath,
    customSnapshotIdentifier: ({ counter, defaultIdentifier }) =>
      counter > 1 ? `${defaultIdentifier}!` : undefined,
  }));
});

test("it writes no baseline in CI", () => assertAlike([["none", before]], {}));

test("it names files alike", () => {
  for (const name of ["HTMLPage > it's 2nd/3x", "Größe é 日本語 🎉", "../../up", ""]) {
    assertAlike([["new", before]], {}, name);
  }
});

test("it counts alike where the sizes may differ", () => {
  for (const size of [{ width: 61 }, { height: 47 }, { width: 50, height: 44, alpha: 100 }]) {
    assertAlike(
      [
        ["new", before],
        ["new", picture(size)],
      ],
      { allowSizeMismatch: true },
    );
  }
});

function passes(baseline, received, options, mode) {
  const folder = scratch({ [BASELINE]: baseline });
  return ours.toMatchImageSnapshot.call(context(folder, mode), received, options).pass;
}

test("a blur hides noise, and ssim weighs it", () => {
  const png = PNG.sync.read(before);
  png.data[4 * (20 * 60 + 30) + 1] ^= 32;
  const noisy = PNG.sync.write(png);
  assert.deepEqual([passes(before, noisy), passes(before, noisy, { blur: 2 })], [false, true]);
  assert.equal(passes(before, after, { blur: 2 }), false);
  const ssim = { comparisonMethod: "ssim", failureThresholdType: "percent" };
  assert.deepEqual(
    [before, noisy, after].map((each) => passes(before, each, { ...ssim, failureThreshold: 0.01 })),
    [true, true, false],
  );
  assert.deepEqual([passes(before, before, ssim), passes(before, noisy, ssim)], [true, false]);
});

test("the drawing is the baseline, the difference and the received picture", () => {
  const folder = scratch({ [BASELINE]: before });
  const options = { diffDirection: "vertical", dumpDiffToConsole: true };
  const message = ours.toMatchImageSnapshot.call(context(folder), after, options).message();
  const { data } = PNG.sync.read(Buffer.from(message.split("base64,")[1], "base64"));
  const third = data.length / 3;
  assert.deepEqual(data.subarray(0, third), PNG.sync.read(before).data);
  assert.ok(data.subarray(third, -third).includes(Buffer.from([255, 0, 0, 255])));
  assert.deepEqual(data.subarray(-third), PNG.sync.read(after).data);
});

test("a hook decides what is written", () => {
  const hook = "exports.onBeforeWriteToDisc = (file) => Buffer.from(file.currentTestName);";
  const folder = scratch({ "hooks.js": hook });
  const options = { runtimeHooksPath: join(folder, "hooks.js") };
  ours.toMatchImageSnapshot.call(context(folder), before, options);
  assert.equal(fs.readFileSync(join(folder, BASELINE), "utf8"), "shows it");
});

test("a damaged picture never passes or becomes a baseline, but is replaced by an update", () => {
  const folder = scratch();
  const failure = { code: "format", message: /^the test picture/ };
  assert.throws(() => ours.toMatchImageSnapshot.call(context(folder), damaged()), failure);
  assert.deepEqual(list(folder), []);
  assert.throws(() => passes(before, damaged(), {}, "all"), failure);
  assert.throws(() => passes(damaged(), damaged()), /1-snap\.png: /);
  assert.equal(passes(damaged(), before, {}, "all"), true);
});

test("a file that gains a picture fails, and is replaced by an update", () => {
  const cwd = scratch({ "a.png": before });
  run([join(ROOT, "node/native/pixcl"), "convert", "a.png", "a.png", "two.tif"], { cwd });
  const two = fs.readFileSync(join(cwd, "two.tif"));
  assert.throws(() => passes(before, two), /1 pictures became 2/);
  assert.equal(passes(before, two, {}, "all"), true);
});

test("mistakes are errors", () => {
  assert.throws(() => passes(before, Promise.resolve(before)), /needs the bytes/);
  assert.throws(() => passes(before, before, { failureThresholdType: "%" }), /"percent"/);
  assert.throws(() => passes(before, before, { comparisonMethod: "psnr" }), /"ssim"/);
  assert.throws(() => ours.toMatchImageSnapshot.call({ isNot: true }, before), /\.not/);
});
