const assert = require("node:assert/strict");
const fs = require("node:fs");
const { join } = require("node:path");
const { test } = require("node:test");
const { pathToFileURL } = require("node:url");

const { compare, compareFolders, compareSync, PixclError } = require("pixcl");
const pixelmatch = require("pixelmatch");
const { PNG } = require("pngjs");

const { damaged, list, picture, scratch } = require("./support.js");

const [before, after] = [picture(), picture({ discs: 8 })];

function reference(baseline, test, options) {
  const [a, b] = [baseline, test].map((bytes) => PNG.sync.read(bytes));
  return pixelmatch(a.data, b.data, null, a.width, a.height, options);
}

test("overlapping calls each get pixelmatch's count", async () => {
  const cases = Array.from({ length: 60 }, (_, seed) => ({
    pair: [6, 7 + (seed % 4)].map((discs) => picture({ seed, discs, alpha: seed % 5 ? 255 : 90 })),
    options: { threshold: [0, 0.01, 0.1, 0.3][seed % 4], includeAA: seed % 3 === 0 },
  }));
  const results = await Promise.all(
    cases.map(({ pair, options }) => compare(...pair, { metric: "pixelmatch", ...options })),
  );
  const counts = cases.map(({ pair, options }) => reference(...pair, options));
  assert.ok(new Set(counts).size > 30);
  assert.deepEqual(
    results.map((result) => result.differentPixels),
    counts,
  );
});

test("a picture is a path, a URL or any view of its bytes", async () => {
  const path = join(scratch({ "png:a[1] é.png": before }), "png:a[1] é.png");
  const padded = new Uint8Array([1, 2, 3, ...before, 4]);
  const view = new DataView(padded.buffer, 3, before.length);
  for (const given of [path, pathToFileURL(path), view, new Uint8Array(before).buffer]) {
    assert.equal((await compare(given, before)).passed, true);
    assert.equal(compareSync(after, given).status, "changed");
  }
  assert.equal(padded.length, before.length + 4);
});

test("sizes, allowances and ignored areas decide the status", () => {
  const { differentPixels, box } = compareSync(before, after);
  const status = (options) => compareSync(before, after, options).status;
  assert.equal(status({ allow: differentPixels }), "same");
  assert.equal(status({ allow: differentPixels - 1 }), "changed");
  assert.equal(status({ allow: "50%" }), "same");
  assert.equal(status({ ignore: [{ ...box, width: box.width - 1 }] }), "changed");
  assert.equal(
    status({
      ignore: [
        { ...box, width: 1 },
        { ...box, x: box.x + 1 },
      ],
    }),
    "same",
  );
  const resized = compareSync(before, picture({ height: 41 }), { allow: "100%" });
  assert.deepEqual(
    [resized.passed, resized.status, resized.baselineSize, resized.testSize],
    [false, "resized", { width: 60, height: 40 }, { width: 60, height: 41 }],
  );
});

test("the overlay and the mask show the counted pixels", async () => {
  const count = (png, hex) =>
    PNG.sync
      .read(png)
      .data.toString("hex")
      .match(/.{8}/g)
      .filter((pixel) => pixel === hex).length;
  const both = await compare(before, after, { overlay: true, mask: true });
  assert.equal(count(both.overlay, "ff0000ff"), both.differentPixels);
  assert.equal(count(both.mask, "ffffffff"), both.differentPixels);
  const one = await compare(before, after, { mask: true });
  assert.deepEqual([one.overlay, one.mask], [undefined, both.mask]);
  assert.equal("overlay" in (await compare(before, before, { overlay: true })), false);
});

test("trouble has a code, and names its cause", async () => {
  const path = join(scratch({ "cut.png": damaged() }), "cut.png");
  for (const [args, code, message] of [
    [[path, before], "format", /cut\.png: /],
    [[before, damaged()], "format", /^the test picture: /],
    [[damaged(), damaged()], "format", /^the baseline picture: /],
    [[before, Buffer.alloc(0)], "format", /^the test picture: /],
    [[before, "missing.png"], "io", /^missing\.png: .*no such file/],
    [[before, undefined], "argument", /the test is neither/],
    [[before, after, { metric: "nearest" }], "argument", /nearest/],
    [[before, after, { treshold: 1 }], "argument", /treshold/],
  ]) {
    await assert.rejects(compare(...args), { name: "PixclError", code, message });
    assert.throws(() => compareSync(...args), PixclError);
  }
});

test("folders are compared, reported and updated", async () => {
  const old = scratch({ "same.png": before, "a/b.png": before, "gone.png": before });
  const fresh = scratch({ "same.png": before, "a/b.png": after, "new.png": after });
  const out = scratch();
  const options = { metric: "pixelmatch", includeAA: true, report: join(out, "report") };
  const result = await compareFolders(old, fresh, { ...options, output: join(out, "overlays") });
  assert.equal(result.passed, false);
  assert.deepEqual(
    result.pairs.map(({ name, status }) => `${name} ${status}`),
    ["a/b.png changed", "gone.png removed", "new.png added", "same.png same"],
  );
  assert.equal(result.pairs[0].differentPixels, reference(before, after, { includeAA: true }));
  assert.ok(list(out).includes("report/index.html") && list(out).includes("overlays/a/b.png"));

  await compareFolders(old, fresh, { update: true });
  assert.deepEqual(fs.readFileSync(join(old, "a/b.png")), after);
  assert.equal((await compareFolders(old, fresh, { match: ["a/*", "new*"] })).passed, true);
});

test("a bad pair is a result, and other trouble an error", async () => {
  const [old, fresh] = [scratch({ "a.png": before }), scratch({ "a.png": damaged() })];
  const { passed, pairs } = await compareFolders(old, fresh);
  assert.deepEqual([passed, pairs[0].status], [false, "unreadable"]);
  await assert.rejects(compareFolders(scratch(), scratch()), PixclError);
  await assert.rejects(compareFolders(old, join(old, "a.png")), /not a folder/);
  await assert.rejects(compareFolders(old, old, { metric: "nearest" }), /nearest/);
  await assert.rejects(compareFolders(old, old, { csv: "/dev/full" }), /space/);
});
