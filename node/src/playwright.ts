// The matcher for Playwright's `expect`.
import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import {
  type ExpectMatcherState,
  type Locator,
  type Page,
  type PageScreenshotOptions,
  test,
  type TestInfo,
} from "@playwright/test";

import { asBuffer, ask } from "./client.js";
import { checkPicture, writeWhole } from "./files.js";
import { refuseUnknown } from "./program.js";
import { overlaid } from "./snapshot/options.js";
import { sizesOf, sizeText } from "./snapshot/sizes.js";
import { type Comparison, type Criteria, PixclError } from "./types.js";

/** By default the metric is "pixelmatch" and its threshold 0.2, as for `toHaveScreenshot()`. */
export interface ImageSnapshotOptions
  extends Criteria,
    Omit<PageScreenshotOptions, "path" | "type" | "quality"> {
  /** How many different pixels pass. */
  maxDiffPixels?: number;
  /** The same as a share from 0 to 1. If both are given, both must hold. */
  maxDiffPixelRatio?: number;
  /** How many milliseconds to wait for a page to stop changing, by default `expect`'s. */
  timeout?: number;
}

type Subject = Page | Locator | Uint8Array;

/** Between screenshots, in milliseconds. The last is repeated. */
const PAUSES = [0, 100, 250, 500];
const LONGEST_NAME = 100;

const RESTLESS = "The page kept changing.";
const MISSING = "There is no baseline. Run the test locally, or with --update-snapshots.";

const unnamedCounts = new WeakMap<TestInfo, number>();

/** As Playwright names it, so that `toHaveScreenshot()`'s baselines are found. */
function nextName(info: TestInfo): string {
  const count = (unnamedCounts.get(info) ?? 0) + 1;
  unnamedCounts.set(info, count);
  const name = [...info.titlePath.slice(1), count].join(" ");
  if (name.length <= LONGEST_NAME) return `${name}.png`;
  const middle = `-${createHash("sha1").update(name).digest("hex").slice(0, 5)}-`;
  const ends = (LONGEST_NAME - middle.length) / 2;
  return `${name.slice(0, Math.floor(ends))}${middle}${name.slice(-Math.ceil(ends))}.png`;
}

function ignoresSnapshots(info: TestInfo): boolean {
  // Older releases keep it to themselves.
  const projects = [info.project, Reflect.get(info, "_projectInternal")] as unknown[];
  return projects.some((project) => Reflect.get(Object(project), "ignoreSnapshots") === true);
}

function sortOptions(options: ImageSnapshotOptions) {
  const { metric = "pixelmatch", includeAA, ignore, allow, ...others } = options;
  const { maxDiffPixels, maxDiffPixelRatio, timeout, ...more } = others;
  const { threshold = metric === "pixelmatch" ? 0.2 : undefined, ...forCamera } = more;
  const { animations = "disabled", caret = "hide", scale = "css", clip, ...last } = forCamera;
  const { fullPage, mask, maskColor, omitBackground, style, ...unknown } = last;
  refuseUnknown(unknown);
  return {
    criteria: { metric, threshold, includeAA, ignore, allow },
    camera: { animations, caret, scale, clip, fullPage, mask, maskColor, omitBackground, style },
    maxDiffPixels,
    maxDiffPixelRatio,
    timeout,
  };
}

/** One call of the matcher. Its methods that decide return why it failed, or nothing. */
class Snapshot {
  readonly #info = test.info();
  readonly #baseline: string;
  readonly #options;
  readonly #deadline: number;

  constructor(
    private readonly subject: Subject,
    name: string | string[] | undefined,
    options: ImageSnapshotOptions,
  ) {
    const segments = [name ?? nextName(this.#info)].flat();
    if (!/\.png$/i.test(segments.join())) {
      throw new PixclError("argument", `the name '${segments.join("/")}' does not end with .png`);
    }
    this.#baseline = this.#info.snapshotPath(...(segments as [string]), { kind: "screenshot" });
    this.#options = sortOptions(options);
    this.#deadline = performance.now() + (this.#options.timeout || Infinity);
  }

  async match(): Promise<string | undefined> {
    const mode = this.#info.config.updateSnapshots;
    const updates = mode === "all" || mode === "changed";
    const exists = existsSync(this.#baseline);
    const compares = exists && mode !== "all";
    const first = await this.#capture();
    if (compares && !(await this.#faultOf(first, updates))) return undefined;

    const { picture, settled } = await this.#settle(first);
    const fault = compares ? await this.#faultOf(picture, updates) : undefined;
    if (compares && !fault) return undefined;
    if (fault && !updates) return this.#fail(picture, settled ? fault : `${RESTLESS} ${fault}`);
    const writes = updates || (mode === "missing" && !isCI());
    if (writes && settled) return this.#record(picture);
    await this.#attach("actual", picture);
    return `${writes ? RESTLESS : MISSING}\nNot written: ${this.#baseline}`;
  }

  async #capture(): Promise<Buffer> {
    const { camera, timeout } = this.#options;
    return asBuffer(this.subject) ?? (this.subject as Page).screenshot({ ...camera, timeout });
  }

  /** Takes screenshots until two in a row are alike, or the time is up. */
  async #settle(first: Buffer): Promise<{ picture: Buffer; settled: boolean }> {
    let picture = first;
    let settled = asBuffer(this.subject) !== undefined;
    for (let i = 0; !settled && (i === 0 || performance.now() < this.#deadline); i++) {
      await sleep(PAUSES[i] ?? PAUSES.at(-1));
      const before = picture;
      picture = await this.#capture();
      settled = !(await this.#difference(before, picture));
    }
    return { picture, settled };
  }

  async #difference(baseline: string | Buffer, picture: Buffer): Promise<string | undefined> {
    const { criteria, maxDiffPixels = Infinity, maxDiffPixelRatio = Infinity } = this.#options;
    const { result } = await ask({ baseline, test: picture, criteria });
    const { status, differentPixels, totalPixels } = result;
    const most = Math.min(maxDiffPixels, maxDiffPixelRatio * totalPixels);
    const allowed = status === "changed" && most < Infinity && differentPixels <= most;
    return status === "same" || allowed ? undefined : describe(result);
  }

  /** In an update, a damaged baseline is replaced like any other. */
  async #faultOf(picture: Buffer, updates: boolean): Promise<string | undefined> {
    try {
      return await this.#difference(this.#baseline, picture);
    } catch (error) {
      if (updates && error instanceof PixclError && error.code === "format") return error.message;
      throw error;
    }
  }

  #record(picture: Buffer): undefined {
    checkPicture(picture);
    writeWhole(this.#baseline, picture);
    this.#info.annotations.push({ type: "baseline written", description: this.#baseline });
  }

  /** By these names, Playwright's report shows the three as one comparison. */
  async #fail(picture: Buffer, reason: string): Promise<string> {
    const { criteria } = this.#options;
    const baseline = readFileSync(this.#baseline);
    const { drawings } = await ask({ baseline, test: picture, criteria, drawings: [["overlay"]] });
    await this.#attach("expected", baseline);
    await this.#attach("actual", picture);
    await this.#attach("diff", drawings[0] as Buffer);
    return `${reason}\nBaseline: ${this.#baseline}`;
  }

  async #attach(role: string, bytes: Buffer): Promise<void> {
    const stem = basename(this.#baseline).replace(/\.png$/i, "");
    let name = `${stem}-${role}.png`;
    for (let i = 1; this.#info.attachments.some((each) => each.name === name); i++) {
      name = `${stem}-${i}-${role}.png`;
    }
    const path = this.#info.outputPath(name);
    writeWhole(path, bytes);
    await this.#info.attach(name, { path, contentType: "image/png" });
  }
}

function isCI(): boolean {
  return !["", "0", "false"].includes(process.env.CI?.toLowerCase() ?? "");
}

function describe(result: Comparison): string {
  const { status, differentPixels, totalPixels } = result;
  const [before, after] = sizesOf(result).map(sizeText);
  return status === "resized"
    ? `The picture is ${after}, but its baseline is ${before}.`
    : `${differentPixels} of ${totalPixels} pixels differ from the baseline.`;
}

/** Makes a matcher whose options default to `common`. */
export function configureToMatchImageSnapshot(common: ImageSnapshotOptions = {}) {
  return async function toMatchImageSnapshot(
    this: ExpectMatcherState,
    subject: Subject,
    nameOrOptions?: string | string[] | ImageSnapshotOptions,
    options: ImageSnapshotOptions = {},
  ) {
    if (this.isNot) {
      throw new PixclError("argument", "`.not` cannot be used with `.toMatchImageSnapshot()`");
    }
    if (!asBuffer(subject) && !("screenshot" in Object(subject))) {
      throw new PixclError("argument", "expect() needs a page, a locator or a picture's bytes");
    }
    const named = typeof nameOrOptions === "string" || Array.isArray(nameOrOptions);
    const own = named ? options : (nameOrOptions ?? options);
    const all = overlaid(overlaid<ImageSnapshotOptions>({ timeout: this.timeout }, common), own);
    const snapshot = new Snapshot(subject, named ? nameOrOptions : undefined, all);
    const failure = ignoresSnapshots(test.info()) ? undefined : await snapshot.match();
    return { name: "toMatchImageSnapshot", pass: !failure, message: () => failure ?? "" };
  };
}

/** Compares a page, a locator or a picture's bytes with its baseline. Give it to `expect.extend()`. */
export const toMatchImageSnapshot = configureToMatchImageSnapshot();
