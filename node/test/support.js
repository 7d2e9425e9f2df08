// Pictures, scratch folders and child processes for the tests.
const assert = require("node:assert/strict");
const { spawnSync } = require("node:child_process");
const fs = require("node:fs");
const { tmpdir } = require("node:os");
const { dirname, join } = require("node:path");

const { PNG } = require("pngjs");

const ROOT = join(__dirname, "..", "..");
const SCRATCH = fs.mkdtempSync(join(tmpdir(), "pixcl-test-"));
process.on("exit", () => fs.rmSync(SCRATCH, { recursive: true }));

/** Whole numbers below a bound, which are the same for a seed. */
function random(seed) {
  return (bound) => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return Math.floor((seed / 2 ** 32) * bound);
  };
}

/** A PNG file of smooth discs. One with more `discs` has those of one with fewer. */
function picture({ seed = 1, discs = 6, width = 60, height = 40, alpha = 255 } = {}) {
  const below = random(seed);
  const png = new PNG({ width, height });
  png.data.fill(Buffer.from([240, 244, 250, alpha]));
  while (discs--) {
    const [x, y, radius] = [below(60), below(40), 3 + below(9)];
    const color = [below(256), below(256), below(256), 255];
    png.data.forEach((value, i) => {
      const depth = radius - Math.hypot(((i >> 2) % width) - x, Math.floor(i / 4 / width) - y);
      png.data[i] = value + (color[i % 4] - value) * Math.min(Math.max(depth, 0), 1);
    });
  }
  return PNG.sync.write(png);
}

/** Its header is whole, so the damage is found only among its pixels. */
const damaged = () => picture().subarray(0, 300);

function write(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(folder, name)), { recursive: true });
    fs.writeFileSync(join(folder, name), content);
  }
  return folder;
}

/** A new folder with these files. */
const scratch = (files = {}) => write(fs.mkdtempSync(join(SCRATCH, "in ")), files);

/** The relative paths of the files below a folder. */
function list(folder) {
  if (!fs.existsSync(folder)) return [];
  const below = (name) => list(join(folder, name)).map((path) => `${name}/${path}`);
  const entries = fs.readdirSync(folder, { withFileTypes: true });
  return entries.flatMap((entry) => (entry.isDirectory() ? below(entry.name) : entry.name)).sort();
}

/** Checks the exit status, and returns all that was printed. */
function run([program, ...words], { status = 0, ...options } = {}) {
  const done = spawnSync(program, words, { encoding: "utf8", timeout: 180_000, ...options });
  const printed = `${done.stdout}${done.stderr}`;
  assert.ifError(done.error);
  assert.equal(done.status, status, printed);
  return printed;
}

/** A program to use as $PIXCL_PROGRAM, which notes each start and then runs the real one. */
function countingProgram() {
  const folder = scratch({ starts: "" });
  const [path, log] = [join(folder, "pixcl"), join(folder, "starts")];
  const real = join(ROOT, "node", "native", "pixcl");
  fs.writeFileSync(path, `#!/bin/sh\necho $$ >>'${log}'\nexec '${real}' "$@"\n`, { mode: 0o755 });
  return { path, pids: () => fs.readFileSync(log, "utf8").split("\n").filter(Boolean).map(Number) };
}

/** The manual's block of JavaScript that holds this text. */
function example(text) {
  const page = fs.readFileSync(join(ROOT, "docs", "node.md"), "utf8");
  const found = page.match(/(?<=^```js\n).*?(?=^```)/gms).filter((block) => block.includes(text));
  assert.equal(found.length, 1);
  return found[0];
}

module.exports = {
  countingProgram,
  damaged,
  example,
  list,
  picture,
  random,
  ROOT,
  run,
  scratch,
  write,
};
