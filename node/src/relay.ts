// The thread that owns the `pixcl serve` process. Because it has an event loop of its own, a caller
// can block for an answer, and nothing here belongs to the sandbox of one test file.
import { type ChildProcessByStdio, spawn } from "node:child_process";
import { readFileSync, statSync } from "node:fs";
import { cpus } from "node:os";
import type { Readable, Writable } from "node:stream";
import { type MessagePort, parentPort, workerData } from "node:worker_threads";

import { Decoder, encode, LARGEST_PART } from "./messages.js";
import { parseResults } from "./program.js";
import type { Comparison, ErrorCode } from "./types.js";

export type Side = "baseline" | "test";

export interface Job {
  /** The request's JSON, but for its id. */
  request: object;
  /** Absolute paths, or bytes. */
  files: Record<Side, string | Uint8Array>;
  /** Takes the one reply. */
  port: MessagePort;
  /** Is set to 1 once that is sent. */
  done: Int32Array;
}

interface Failure {
  code: ErrorCode;
  message: string;
  side?: Side;
}

export type Reply = { result: Comparison; drawings: Uint8Array[] } | { error: Failure };

/** Enough to keep every processor busy, without reading a whole folder into memory. */
const MOST_IN_FLIGHT = 2 * Math.max(cpus().length, 1);

const program = workerData as string;
const waiting: Job[] = [];
const inFlight = new Map<number, Job>();
/** Those that were in flight when the process died. Each runs once more, alone. */
const suspects = new WeakSet<Job>();
let child: ChildProcessByStdio<Writable, Readable, null> | undefined;
let lastId = 0;

function finish(job: Job, reply: Reply): void {
  job.port.postMessage(reply);
  Atomics.store(job.done, 0, 1);
  Atomics.notify(job.done, 0);
}

function receive([json, ...drawings]: Buffer[]): void {
  const { id, ...answer } = parseResults(String(json)) as Reply & { id: number };
  const job = inFlight.get(id);
  inFlight.delete(id);
  if (job) finish(job, { ...answer, drawings });
  sendWaiting();
}

function recover(reason: string): void {
  child = undefined;
  for (const job of [...inFlight.values()].reverse()) {
    if (suspects.has(job)) {
      finish(job, { error: { code: "failed", message: `${program} ${reason}` } });
    } else {
      suspects.add(job);
      waiting.unshift(job);
    }
  }
  inFlight.clear();
  sendWaiting();
}

/** It exits by itself when this thread ends, and its input with it. */
function start(): NonNullable<typeof child> {
  const started = spawn(program, ["serve"], { stdio: ["pipe", "pipe", "inherit"] });
  const decoder = new Decoder();
  let failure: string | undefined;
  started.on("error", (error) => (failure = `could not be started: ${error.message}`));
  started.on("close", (status, signal) => {
    if (child === started) recover(failure ?? `ended with ${signal ?? `status ${status}`}`);
  });
  started.stdin.on("error", () => started.kill());
  started.stdout.on("data", (chunk: Buffer) => {
    for (const message of decoder.push(chunk)) receive(message);
  });
  return started;
}

function read(file: string | Uint8Array): Uint8Array | Failure {
  try {
    const size = typeof file === "string" ? statSync(file).size : file.length;
    if (size > LARGEST_PART) return { code: "limit", message: "it is larger than 1 GiB" };
    return typeof file === "string" ? readFileSync(file) : file;
  } catch (error) {
    return { code: "io", message: (error as Error).message };
  }
}

function send(job: Job): void {
  const id = ++lastId;
  const parts: Uint8Array[] = [Buffer.from(JSON.stringify({ ...job.request, id }))];
  for (const side of ["baseline", "test"] as const) {
    const bytes = read(job.files[side]);
    if ("code" in bytes) return finish(job, { error: { ...bytes, side } });
    parts.push(bytes);
  }
  try {
    child ??= start();
  } catch (error) {
    const message = `${program} could not be started: ${(error as Error).message}`;
    return finish(job, { error: { code: "failed", message } });
  }
  inFlight.set(id, job);
  child.stdin.cork();
  for (const piece of encode(parts)) child.stdin.write(piece);
  child.stdin.uncork();
}

function hasRoomFor(job: Job): boolean {
  const alone = [job, ...inFlight.values()].some((each) => suspects.has(each));
  return inFlight.size < (alone ? 1 : MOST_IN_FLIGHT);
}

function sendWaiting(): void {
  for (let job = waiting[0]; job && hasRoomFor(job); job = waiting[0]) {
    waiting.shift();
    send(job);
  }
}

parentPort?.on("message", (job: Job) => {
  waiting.push(job);
  sendWaiting();
});
