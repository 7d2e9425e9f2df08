import { compare } from "pixcl";
import { expect, test } from "vitest";

import { disc } from "./disc.js";

test("draws a disc", () => {
  expect(disc(24)).toMatchImageSnapshot();
});

test("is cut off by the square", () => {
  expect(disc(38)).toMatchImageSnapshot();
});

test("grows in every direction", async () => {
  const { box } = await compare(disc(10), disc(20));
  expect(box).toEqual({ x: 13, y: 13, width: 39, height: 39 });
});
