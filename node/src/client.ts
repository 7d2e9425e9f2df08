// Asks `pixcl serve` for a comparison, by way of the relay, and waits with or without blocking.
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { types } from "node:util";
import {
  MessageChannel,
  type MessagePort,
  receiveMessageOnPort,
  Worker,
} from "node:worker_threads";

import { programPath, spell } from "./program.js";
import type { Job, Reply, Side } from "./relay.js";
import { type Comparison, type Criteria, type Picture, PixclError } from "./types.js";

export interface Question extends Record<Side, Picture> {
  criteria: Criteria;
  /** Steps to run on each side first. */
  steps?: Partial<Record<Side, string[]>>;
  /** PNG files to make if they differ, each as steps from "baseline", "test", "overlay" or "mask". */
  drawings?: string[][];
}

export interface Answer {
  result: Comparison;
  drawings: Buffer[];
}

/** Ends a drawing's steps, since it is looked at once and its size matters little. */
export const QUICKLY = ["-quality", "10"];

/** A test runner's timeout cannot fire in a blocked thread, so the wait has its own. */
const PATIENCE_SECONDS = 300;

/**
 * Jest gives each test file new modules and globals, but Node's own classes are shared, so the
 * relay is kept on one of those.
 */
const relays = Worker as unknown as Record<symbol, Worker | undefined>;
const relayKey = () => Symbol.for(`pixcl relay in ${__dirname} for ${programPath()}`);

function relay(): Worker {
  const running = relays[relayKey()];
  if (running && running.threadId !== -1) return running;
  const script = join(__dirname, "relay.js");
  if (!existsSync(script)) {
    throw new PixclError("failed", `${script} is missing; keep pixcl out of bundles`);
  }
  // The caller's loaders and inspector are of no use there.
  const env = { ...process.env, NODE_OPTIONS: "" };
  const started = new Worker(script, { workerData: programPath(), execArgv: [], env });
  started.unref();
  return (relays[relayKey()] = started);
}

/** It avoids `instanceof`, which fails between a test's sandbox and Node. */
export function asBuffer(bytes: unknown): Buffer | undefined {
  if (ArrayBuffer.isView(bytes)) {
    return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  }
  return types.isAnyArrayBuffer(bytes) ? Buffer.from(bytes) : undefined;
}

/** Bytes are copied, or the whole of the memory that they are a view of would be sent. */
function toFile(picture: Picture, side: Side): string | Uint8Array {
  if (typeof picture === "string") return resolve(picture);
  const bytes = asBuffer(picture);
  if (bytes) return new Uint8Array(bytes);
  const { protocol, href } = Object(picture) as URL;
  if (protocol === "file:") return fileURLToPath(href);
  throw new PixclError("argument", `the ${side} is neither a path nor the bytes of a file`);
}

function post(question: Question): { port: MessagePort; done: Int32Array } {
  const { baseline, test, criteria, steps, drawings } = question;
  const request = { options: spell(criteria), ...steps, drawings };
  const files = { baseline: toFile(baseline, "baseline"), test: toFile(test, "test") };
  const copies = Object.values(files).flatMap((file) =>
    typeof file === "string" ? [] : [file.buffer as ArrayBuffer],
  );
  const { port1, port2 } = new MessageChannel();
  const done = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
  relay().postMessage({ request, files, port: port2, done } satisfies Job, [port2, ...copies]);
  return { port: port1, done };
}

function unpack(question: Question, reply: Reply | undefined): Answer {
  if (!reply) throw new PixclError("failed", "the comparison gave no answer");
  if ("error" in reply) {
    const { code, message, side } = reply.error;
    if (!side) throw new PixclError(code, message);
    const picture = question[side];
    const name = asBuffer(picture) ? `the ${side} picture` : (picture as string | URL).toString();
    throw new PixclError(code, `${name}: ${message}`);
  }
  return {
    // Made anew in the caller's realm, where strict matchers compare prototypes.
    result: JSON.parse(JSON.stringify(reply.result)) as Comparison,
    drawings: reply.drawings.map((png) => Buffer.from(png)),
  };
}

export async function ask(question: Question): Promise<Answer> {
  const { port } = post(question);
  const reply = await new Promise<Reply | undefined>((settle) => {
    port.once("message", settle).once("close", () => settle(undefined));
  });
  port.close();
  return unpack(question, reply);
}

export function askSync(question: Question): Answer {
  const { port, done } = post(question);
  if (Atomics.wait(done, 0, 0, PATIENCE_SECONDS * 1000) === "timed-out") {
    void relay().terminate();
    relays[relayKey()] = undefined;
  }
  const reply = receiveMessageOnPort(port)?.message as Reply | undefined;
  port.close();
  return unpack(question, reply);
}
