// An example project, installed from the tarball and run by its real runner.
const assert = require("node:assert/strict");
const fs = require("node:fs");
const { join } = require("node:path");

const { list, picture, ROOT, run, scratch, write } = require("./support.js");

class Project {
  constructor(name) {
    const copy = scratch();
    const filter = (path) => !/\/(node_modules|package-lock.json)$|-snapshots$/.test(path);
    this.cwd = join(copy, "examples", name);
    fs.cpSync(join(ROOT, "examples", name), this.cwd, { recursive: true, filter });
    fs.symlinkSync(join(ROOT, "dist"), join(copy, "dist"));
    const flags = ["--ignore-scripts", "--prefer-offline", "--no-audit", "--no-fund"];
    run(["npm", "install", ...flags], { cwd: this.cwd });
  }

  /** Runners know CI by many variables, so they get only these. */
  test(words, { status, ...variables } = {}) {
    const env = { PATH: process.env.PATH, HOME: process.env.HOME, NO_COLOR: "1", ...variables };
    return run(["npm", "test", "--", ...words], { cwd: this.cwd, env, status });
  }

  edit(name, from, to) {
    write(this.cwd, { [name]: fs.readFileSync(join(this.cwd, name), "utf8").replace(from, to) });
  }

  list(folder) {
    return list(join(this.cwd, folder));
  }
}

const SNAPSHOTS = "__image_snapshots__";
const bytes = (options) => `Buffer.from("${picture(options).toString("base64")}", "base64")`;

/** Both have two snapshots, which are committed. */
function followBaselines(project, source) {
  const names = project.list(SNAPSHOTS);
  assert.equal(names.length, 2);
  project.test([], { CI: "true" });

  fs.rmSync(join(project.cwd, SNAPSHOTS), { recursive: true });
  assert.match(project.test([], { CI: "true", status: 1 }), /New snapshot was not written/);
  assert.deepEqual(project.list(SNAPSHOTS), []);
  assert.match(project.test([]), /Snapshots:? +2 written/);

  project.edit(source, "47, 95, 224", "31, 157, 85");
  assert.match(project.test([], { status: 1 }), /Snapshots:? +2 failed/);
  assert.equal(project.list(join(SNAPSHOTS, "__diff_output__")).length, 2);
  assert.match(project.test(["-u"]), /Snapshots:? +2 updated/);
  assert.deepEqual(project.list(SNAPSHOTS), names);
}

/** A test whose picture has changed must fail on every attempt, and write no other baseline. */
function checkRetries(project, opening) {
  const retried = (options) => ({
    "retry.test.js": `${opening} () => expect(${bytes(options)}).toMatchImageSnapshot());`,
  });
  write(project.cwd, retried());
  project.test(["retry"]);
  write(project.cwd, retried({ discs: 8 }));
  project.test(["retry"], { status: 1 });
  assert.equal(project.list(SNAPSHOTS).filter((name) => name.startsWith("retry")).length, 1);
}

module.exports = { bytes, checkRetries, followBaselines, Project };
