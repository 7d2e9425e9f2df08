// Whether a picture passes by jest-image-snapshot's rules, and the drawing of one that does not.
import { askSync, type Question, QUICKLY } from "../client.js";
import { type Comparison, type Criteria, PixclError, type Size } from "../types.js";
import type { MatchImageSnapshotOptions as Options } from "./options.js";
import { sizesOf, sizeText } from "./sizes.js";

export interface Verdict {
  passed: boolean;
  /** Why not. */
  reason: string;
  draw: () => Buffer;
}

export function checkOptions(options: Options): void {
  if (!((options.failureThreshold ?? 0) >= 0)) {
    throw new PixclError("argument", "failureThreshold is a number, from 0 up");
  }
  const { comparisonMethod = "pixelmatch", failureThresholdType = "pixel" } = options;
  if (!["pixelmatch", "ssim"].includes(comparisonMethod)) {
    throw new PixclError("argument", 'comparisonMethod is "pixelmatch" or "ssim"');
  }
  if (!["pixel", "percent"].includes(failureThresholdType)) {
    throw new PixclError("argument", 'failureThresholdType is "pixel" or "percent"');
  }
}

function criteriaOf({ comparisonMethod, customDiffConfig = {} }: Options): Criteria {
  const { threshold = 0.01, includeAA } = customDiffConfig;
  if (comparisonMethod === "ssim") return { metric: "ssim" };
  return { metric: "pixelmatch", threshold, includeAA };
}

/** As that package pads, for the same counts: one clear row and column, and then faint black. */
function padding(size: Size, result: Comparison): string[] {
  const [baselineSize, testSize] = sizesOf(result);
  const width = Math.max(baselineSize.width, testSize.width);
  const height = Math.max(baselineSize.height, testSize.height);
  const rim = { width: Math.min(size.width + 1, width), height: Math.min(size.height + 1, height) };
  return [
    ...["-alpha", "set", "-compose", "copy"],
    ...["-background", "none", "-extent", sizeText(rim)],
    ...["-background", "#00000040", "-extent", sizeText({ width, height })],
  ];
}

function drawing(result: Comparison, options: Options): string[] {
  const difference = options.customDiffConfig?.diffMask ? "mask" : "overlay";
  if (options.onlyDiff) return [difference];
  const [baselineSize, testSize] = sizesOf(result);
  const panel = (side: string, size: Size) =>
    result.status === "resized" ? ["(", side, ...padding(size, result), ")"] : [side];
  return [
    ...panel("baseline", baselineSize),
    difference,
    ...panel("test", testSize),
    options.diffDirection === "vertical" ? "-append" : "+append",
    ...QUICKLY,
  ];
}

export function judge(baseline: string, test: Buffer, options: Options): Verdict {
  const { blur = 0, failureThreshold = 0, failureThresholdType, allowSizeMismatch } = options;
  const blurring = blur > 0 ? ["-blur", `0x${blur}`] : [];
  const question: Question = { baseline, test, criteria: criteriaOf(options) };
  if (blur > 0) question.steps = { baseline: blurring, test: blurring };

  let { result } = askSync(question);
  const [baselineSize, testSize] = sizesOf(result);
  if (result.status === "resized" && allowSizeMismatch) {
    question.steps = {
      baseline: [...padding(baselineSize, result), ...blurring],
      test: [...padding(testSize, result), ...blurring],
    };
    ({ result } = askSync(question));
  }

  const draw = () =>
    askSync({ ...question, drawings: [drawing(result, options)] }).drawings[0] as Buffer;
  if (result.status === "resized") {
    const reason =
      `Expected image to be the same size as the snapshot (${sizeText(baselineSize)}), ` +
      `but was different (${sizeText(testSize)}).`;
    return { passed: false, reason, draw };
  }
  const { totalPixels, differentPixels, score } = result;
  const byScore = options.comparisonMethod === "ssim" && differentPixels > 0;
  const count = byScore ? (1 - (score ?? 0)) * totalPixels : differentPixels;
  const share = count / totalPixels;
  const reason =
    `Expected image to match or be a close match to snapshot but was ${share * 100}% ` +
    `different from snapshot (${count} differing pixels).`;
  const passed = (failureThresholdType === "percent" ? share : count) <= failureThreshold;
  return { passed, reason, draw };
}
