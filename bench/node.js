// Usage: node node.js TOOL BASELINES TESTS PAIRS
// Compares the first PAIRS pictures of two folders, and prints the seconds and each pair's count.
// The time includes loading the tool and starting its process.
const fs = require("node:fs");
const { createRequire } = require("node:module");
const { availableParallelism } = require("node:os");
const { join } = require("node:path");

const load = createRequire(join(__dirname, "..", "node", "package.json"));
const [tool, baselines, tests, pairs] = process.argv.slice(2);
const names = fs
  .readdirSync(baselines)
  .filter((name) => name.endsWith(".png"))
  .sort()
  .slice(0, Number(pairs));
const paths = (name) => [join(baselines, name), join(tests, name)];

async function each(count) {
  if (process.env.AT_ONCE) return Promise.all(names.map(count));
  const counts = [];
  for (const name of names) counts.push(await count(name));
  return counts;
}

/** As Jest calls it. A failure also writes its drawing. */
function matcher(library, options) {
  const { toMatchImageSnapshot } = load(library);
  const snapshotState = { _counters: new Map(), _updateSnapshot: "none", matched: 0, unmatched: 0 };
  const context = { testPath: __filename, currentTestName: "bench", snapshotState };
  return names.map((name) => {
    const { pass, message } = toMatchImageSnapshot.call(context, fs.readFileSync(paths(name)[1]), {
      customSnapshotsDir: baselines,
      customSnapshotIdentifier: name.replace(".png", ""),
      ...options,
    });
    return pass ? 0 : Number(message().match(/(\d+) differing/)[1]);
  });
}

const drawingPath = (name) => join(tests, "..", `drawing-${name}`);

function pixcl(overlay) {
  const { compare } = load("pixcl");
  return each(async (name) => {
    const result = await compare(...paths(name), { metric: "pixelmatch", overlay });
    if (result.overlay) fs.writeFileSync(drawingPath(name), result.overlay);
    return result.differentPixels;
  });
}

/** A server takes one pair at a time, and must be given a path at which to draw a difference. */
async function odiff(options) {
  const { ODiffServer } = require("odiff-bin");
  const length = process.env.AT_ONCE ? availableParallelism() : 1;
  const servers = Array.from({ length }, () => new ODiffServer());
  const counts = await each(async (name) => {
    const server = servers[names.indexOf(name) % length];
    const result = await server.compare(...paths(name), drawingPath(name), options);
    return result.diffCount ?? 0;
  });
  for (const server of servers) server.stop();
  return counts;
}

function pixelmatch() {
  const [match, { PNG }] = [load("pixelmatch"), load("pngjs")];
  return names.map((name) => {
    const [a, b] = paths(name).map((path) => PNG.sync.read(fs.readFileSync(path)));
    return match(a.data, b.data, null, a.width, a.height, { threshold: 0.1 });
  });
}

const TOOLS = {
  pixcl: () => pixcl(false),
  "pixcl, drawing": () => pixcl(true),
  pixelmatch,
  odiff: () => odiff({ threshold: 0.1 }),
  "odiff, mask": () => odiff({ threshold: 0.1, outputDiffMask: true }),
  matcher: () => matcher("pixcl/jest"),
  "jest-image-snapshot": () => matcher("jest-image-snapshot"),
  "jest-image-snapshot, in process": () => matcher("jest-image-snapshot", { runInProcess: true }),
};

(async () => {
  const start = performance.now();
  const counts = await TOOLS[tool]();
  console.log(JSON.stringify({ seconds: (performance.now() - start) / 1000, counts }));
})();
