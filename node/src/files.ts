// Baselines on the disk.
import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, realpathSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

import { askSync } from "./client.js";

/** The file appears whole or not at all, since another worker may be reading it. */
export function writeWhole(path: string, bytes: Uint8Array): void {
  const target = existsSync(path) ? realpathSync(path) : path;
  const partial = join(dirname(target), `.${randomUUID()}.tmp`);
  mkdirSync(dirname(target), { recursive: true });
  try {
    writeFileSync(partial, bytes);
    renameSync(partial, target);
  } finally {
    rmSync(partial, { force: true });
  }
}

/** Throws unless the bytes are a picture that can be read to its end, as a baseline must be. */
export function checkPicture(bytes: Uint8Array): void {
  try {
    askSync({ baseline: bytes, test: bytes, criteria: {} });
  } catch (error) {
    const failure = error as Error;
    failure.message = failure.message.replace("the baseline picture", "the test picture");
    throw failure;
  }
}
