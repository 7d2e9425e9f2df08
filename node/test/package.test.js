// The tarball, in an empty project.
const assert = require("node:assert/strict");
const fs = require("node:fs");
const { dirname, join } = require("node:path");
const { before, test } = require("node:test");

const { example, list, picture, ROOT, run, scratch, write } = require("./support.js");

const cwd = scratch({ "package.json": "{}", "a.png": picture(), "b.png": picture({ discs: 8 }) });
const installed = join(cwd, "node_modules", "pixcl");

/** Nothing but Node.js and npm, with an empty cache. */
const env = { PATH: scratch(), HOME: scratch() };

before(() => {
  fs.symlinkSync(process.execPath, join(env.PATH, "node"));
  fs.symlinkSync(run(["sh", "-c", "command -v npm"]).trim(), join(env.PATH, "npm"));
  run(["npm", "install", "--offline", join(ROOT, "dist", "pixcl.tgz")], { cwd, env });
});

test("it has no install script, and needs no other package", () => {
  assert.equal(require(join(installed, "package.json")).scripts, undefined);
  const packages = fs.readdirSync(dirname(installed)).filter((name) => name[0] !== ".");
  assert.deepEqual(packages, ["pixcl"]);
});

test("it works from CommonJS, from an ES module and as a command", () => {
  const use = `compare("a.png", "b.png").then(({ status }) => console.log(status, matcher.name));`;
  write(cwd, {
    "use.cjs": `const { compare } = require("pixcl");
                const { toMatchImageSnapshot: matcher } = require("pixcl/jest"); ${use}`,
    "use.mjs": `import { compare, PixclError } from "pixcl";
                import { configureToMatchImageSnapshot } from "pixcl/jest";
                import { toMatchImageSnapshot as matcher } from "pixcl/vitest"; ${use}`,
  });
  for (const script of ["use.cjs", "use.mjs"]) {
    assert.equal(run(["node", script], { cwd, env }), "changed toMatchImageSnapshot\n");
  }
  const command = ["node_modules/.bin/pixcl", "diff", "a.png", "b.png"];
  assert.match(run(command, { cwd, env, status: 1 }), /pixels differ/);
});

test("the manual's comparisons run", () => {
  write(cwd, {
    "baseline.png": picture(),
    "baselines/home.png": picture(),
    "screenshots/home.png": picture({ discs: 8 }),
    "pair.mjs": `import { readFileSync } from "node:fs";
                 const bytes = readFileSync("b.png"); ${example("await compare(")}`,
    "folders.mjs": `${example("compareFolders(")} console.log(passed, pairs.length);`,
  });
  assert.match(run(["node", "pair.mjs"], { cwd, env }), /^[1-9]\d* pixels differ/);
  assert.ok(fs.existsSync(join(cwd, "changes.png")));
  assert.equal(run(["node", "folders.mjs"], { cwd, env }), "false 1\n");
  assert.ok(list(join(cwd, "report")).includes("index.html"));
});

test("it carries each library that Node.js does not need, with its licence", () => {
  const native = join(installed, "native");
  const loaded = run([join(native, "pixcl")], { env: { LD_TRACE_LOADED_OBJECTS: "1" } });
  const index = fs.readFileSync(join(native, "licences", "INDEX"), "utf8");
  assert.match(loaded, /libpng/);
  for (const [, name, path] of loaded.matchAll(/(\S+) => (.*?)(?: \(0x|$)/gm)) {
    if (/^lib(c|m|stdc\+\+|gcc_s)\.so/.test(name)) continue;
    assert.equal(path, join(native, "lib", name));
    if (name.startsWith("libjbig")) {
      assert.ok(fs.readFileSync(path).includes("no JBIG decoder"));
    } else {
      const [, owner] = index
        .split("\n")
        .find((line) => line.startsWith(`${name}:`))
        .split(" ");
      assert.match(fs.readFileSync(join(native, "licences", owner), "utf8"), /copyright/i);
    }
  }
});

test("its types check a user's code", () => {
  const tools = join(ROOT, "node", "node_modules");
  fs.copyFileSync(join(__dirname, "types.mts"), join(cwd, "types.mts"));
  for (const name of ["@playwright", "@types", "expect", "vitest"]) {
    fs.symlinkSync(join(tools, name), join(cwd, "node_modules", name));
  }
  const flags = "--strict --noEmit --skipLibCheck --module node16 --types node".split(" ");
  run([join(tools, ".bin", "tsc"), ...flags, "types.mts"], { cwd });
});
