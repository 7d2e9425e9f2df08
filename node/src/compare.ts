import { type Answer, ask, askSync, type Question, QUICKLY } from "./client.js";
import type { Comparison, Criteria, Picture } from "./types.js";

export interface CompareOptions extends Criteria {
  /** Draw the faded baseline, with the different pixels in red and anti-aliasing in yellow. */
  overlay?: boolean;
  /** Draw the different pixels in white on black. */
  mask?: boolean;
}

export interface CompareResult extends Comparison {
  /** Whether the status is "same". */
  passed: boolean;
  /** The bytes of a PNG file, if it was asked for and the pair did not pass. */
  overlay?: Buffer;
  mask?: Buffer;
}

function toQuestion(baseline: Picture, test: Picture, options: CompareOptions): Question {
  const { overlay, mask, ...criteria } = options;
  const drawings = [...(overlay ? [["overlay"]] : []), ...(mask ? [["mask", ...QUICKLY]] : [])];
  return { baseline, test, criteria, drawings };
}

function toResult({ result, drawings }: Answer, options: CompareOptions): CompareResult {
  const passed = result.status === "same";
  return {
    passed,
    ...result,
    ...(!passed && options.overlay && { overlay: drawings.at(0) }),
    ...(!passed && options.mask && { mask: drawings.at(-1) }),
  };
}

/**
 * Compares two pictures. Calls that overlap run in parallel. It rejects with a `PixclError` if
 * either picture cannot be read to its end, or an option is wrong.
 */
export async function compare(
  baseline: Picture,
  test: Picture,
  options: CompareOptions = {},
): Promise<CompareResult> {
  return toResult(await ask(toQuestion(baseline, test, options)), options);
}

/** As `compare()`, but it blocks. */
export function compareSync(
  baseline: Picture,
  test: Picture,
  options: CompareOptions = {},
): CompareResult {
  return toResult(askSync(toQuestion(baseline, test, options)), options);
}
