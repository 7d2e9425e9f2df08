// The matcher for Jest and Vitest.
import { existsSync, rmSync } from "node:fs";
import { resolve } from "node:path";

import { asBuffer } from "../client.js";
import { checkPicture, writeWhole } from "../files.js";
import { PixclError } from "../types.js";
import { checkOptions, judge, type Verdict } from "./judge.js";
import { nextPaths, type Outcome, type TestContext } from "./names.js";
import { type MatchImageSnapshotOptions as Options, overlaid } from "./options.js";

export type Matcher = (
  this: unknown,
  received: unknown,
  options?: Options,
) => { pass: boolean; message: () => string };

interface Hooks {
  onBeforeWriteToDisc(file: {
    buffer: Buffer;
    destination: string;
    testPath: string;
    currentTestName: string;
  }): Buffer;
}

const NOT_WRITTEN =
  "New snapshot was not written. Baselines are not created in CI: run the test locally, " +
  "or with -u, and commit ";

function inConsole(png: Buffer, { dumpDiffToConsole, dumpInlineDiffToConsole }: Options): string {
  const { TERM_PROGRAM = "", ENABLE_INLINE_DIFF } = process.env;
  const shows = ["iTerm.app", "WezTerm"].includes(TERM_PROGRAM) || ENABLE_INLINE_DIFF !== undefined;
  if (!dumpDiffToConsole && !dumpInlineDiffToConsole) return "";
  return dumpInlineDiffToConsole && shows
    ? `\n\x1b]1337;File=inline=1;width=40:${png.toString("base64")}\x07\n`
    : `\nOr open this in a browser:\ndata:image/png;base64,${png.toString("base64")}`;
}

/** One call of the matcher. */
class Snapshot {
  readonly #paths;
  /** Why it failed, if it did. */
  message = "";

  constructor(
    private readonly context: TestContext,
    private readonly received: Buffer,
    private readonly options: Options,
  ) {
    this.#paths = nextPaths(context, options);
  }

  /** Returns what to count it as, which is nothing if its baseline is missing in CI. */
  match(): Outcome | undefined {
    const { baseline, diff, received } = this.#paths;
    const mode = this.context.snapshotState._updateSnapshot;
    if (resolve(received) === resolve(baseline)) {
      throw new PixclError("argument", `the received picture would replace ${baseline}`);
    }
    for (const stale of [diff, received]) rmSync(stale, { force: true });

    if (!existsSync(baseline)) {
      if (mode === "none") return this.#fail(NOT_WRITTEN + baseline);
      checkPicture(this.received);
      this.#write(baseline, this.received);
      return "added";
    }
    if (mode === "all") return this.#update();
    const verdict = judge(baseline, this.received, this.options);
    return verdict.passed ? "matched" : this.#failWithDrawing(verdict);
  }

  #update(): Outcome {
    try {
      const { passed } = judge(this.#paths.baseline, this.received, this.options);
      if (passed && !this.options.updatePassedSnapshot) return "matched";
    } catch (error) {
      // A damaged baseline is replaced like any other.
      if (!(error instanceof PixclError && error.code === "format")) throw error;
      checkPicture(this.received);
    }
    this.#write(this.#paths.baseline, this.received);
    return "updated";
  }

  #failWithDrawing({ reason, draw }: Verdict): Outcome {
    const [path, png] = [this.#paths.diff, draw()];
    this.#write(path, png);
    this.#fail(`${reason}\nSee diff for details: ${path}${inConsole(png, this.options)}`);
    return "unmatched";
  }

  #fail(message: string): undefined {
    if (this.options.storeReceivedOnFailure) this.#write(this.#paths.received, this.received);
    this.message = message;
  }

  #write(destination: string, buffer: Buffer): void {
    const { runtimeHooksPath } = this.options;
    const { testPath, currentTestName } = this.context;
    // eslint-disable-next-line @typescript-eslint/no-require-imports -- import() cannot be waited for
    const hooks = runtimeHooksPath ? (require(runtimeHooksPath) as Hooks) : undefined;
    const file = { buffer, destination, testPath, currentTestName };
    writeWhole(destination, hooks ? hooks.onBeforeWriteToDisc(file) : buffer);
  }
}

function toBytes(received: unknown): Buffer {
  if (typeof received === "string") return Buffer.from(received, "base64");
  const bytes = Array.isArray(received) ? Buffer.from(received) : asBuffer(received);
  if (bytes) return bytes;
  throw new PixclError("argument", "expect() needs the bytes of a picture, or those in base64");
}

/** Makes a matcher whose options default to `common`. */
export function configureToMatchImageSnapshot(common: Options = {}): Matcher {
  return function toMatchImageSnapshot(received, own = {}) {
    const context = this as TestContext;
    if (context.isNot) {
      throw new PixclError("argument", "`.not` cannot be used with `.toMatchImageSnapshot()`");
    }
    const options = overlaid(common, own);
    options.customDiffConfig = { ...common.customDiffConfig, ...own.customDiffConfig };
    checkOptions(options);

    const snapshot = new Snapshot(context, toBytes(received), options);
    const outcome = snapshot.match();
    // Set by those who retry a matcher themselves, since one unmatched snapshot fails Jest's run.
    if (outcome && !Reflect.get(globalThis, "UNSTABLE_SKIP_REPORTING"))
      context.snapshotState[outcome] += 1;
    return { pass: !snapshot.message, message: () => snapshot.message };
  };
}

/** Compares a picture with its baseline. Give it to `expect.extend()`. */
export const toMatchImageSnapshot = configureToMatchImageSnapshot();
