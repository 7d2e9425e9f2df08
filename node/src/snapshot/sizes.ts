import { type Comparison, PixclError, type Size } from "../types.js";

export const sizeText = ({ width, height }: Size) => `${width}x${height}`;

/** A matcher has nothing to measure or draw where one file has fewer pictures. */
export function sizesOf(result: Comparison): [baseline: Size, test: Size] {
  const { baselineSize, testSize, baselinePages, testPages } = result;
  if (baselineSize && testSize) return [baselineSize, testSize];
  throw new PixclError("format", `the baseline's ${baselinePages} pictures became ${testPages}`);
}
