// The results in words and numbers.
/* global results */
/* exported formatCount, plural, amountOf, factsOf, noteOn, describeRun, searchable */
"use strict";

const formatCount = (count) => count.toLocaleString("en");
const formatSize = (size) => `${size.width} × ${size.height}`;
const plural = (count, noun) => `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;

// macOS stores "é" as two characters, and keyboards type it as one.
const searchable = (text) => text.toLowerCase().normalize("NFC");

function formatShare(pair) {
  const percent = (100 * pair.different_pixels) / pair.total_pixels;
  return percent > 0 && percent < 0.01 ? "<0.01%" : `${percent.toFixed(2)}%`;
}

function formatScore(pair) {
  const { metric } = results.settings[pair.settings];
  return metric === "psnr" ? `${pair.score.toFixed(2)} dB` : pair.score.toFixed(4);
}

function formatSettings({ metric, threshold, include_aa, allow, allow_percent, ignore }) {
  return [
    metric,
    threshold !== null && `threshold ${threshold}`,
    include_aa && "anti-aliasing counts",
    allow > 0 && `${allow_percent ? `${allow}%` : plural(allow, "pixel")} allowed`,
    ignore.length > 0 && `${plural(ignore.length, "area")} ignored`,
  ]
    .filter(Boolean)
    .join(", ");
}

const distinctSettings = [...new Set(results.settings.map(formatSettings))];

function describeRun() {
  const settings = distinctSettings.length > 1 ? "with several settings" : `by ${distinctSettings[0]}`;
  return `${plural(results.pairs.length, "pair")} in ${results.seconds.toFixed(2)} s, ${settings}`;
}

// Why a pair passed though its pictures differ, as a label and a sentence; or null if they do not.
function excuseOf(pair) {
  const { metric, threshold } = results.settings[pair.settings];
  if (pair.different_pixels) {
    const scored = typeof pair.score === "number" && threshold !== null;
    const reason = scored ? `the score is at least ${threshold}` : "that many are allowed";
    return ["allowed", `It passes with ${plural(pair.different_pixels, "different pixel")}: ${reason}.`];
  }
  if (pair.antialiased_pixels) {
    const pixels = plural(pair.antialiased_pixels, "pixel");
    return ["anti-aliasing", `The pictures differ, but only anti-aliasing is past the threshold: ${pixels}.`];
  }
  if (Object.values(pair.max_difference).some((largest) => largest !== 0)) {
    const limit = threshold === null ? `the ${metric} metric's threshold` : `the threshold of ${threshold}`;
    return ["under threshold", `The pictures differ, but every change is under ${limit}.`];
  }
  return pair.differs_where_ignored ? ["ignored", "The pictures differ only in ignored areas."] : null;
}

function amountOf(pair) {
  if (typeof pair.score === "number") return formatScore(pair);
  if (pair.different_pixels) return formatShare(pair);
  return (pair.status === "same" && excuseOf(pair)?.[0]) || "";
}

function noteOn(pair) {
  if (pair.error) return pair.error;
  if (pair.retimed) return "This frame has another delay or loop count.";
  return pair.status === "same" ? (excuseOf(pair)?.[1] ?? "No difference.") : "";
}

function factsOf(pair) {
  const sizes = [pair.baseline_size, pair.test_size].filter(Boolean).map(formatSize);
  const largest = Object.values(pair.max_difference ?? {}).map((v) => Number((v ?? NaN).toPrecision(3)));
  const pages = new Set([pair.baseline_pages, pair.test_pages]);
  return Object.entries({
    "Different pixels":
      pair.total_pixels && `${formatCount(pair.different_pixels)} (${formatShare(pair)})`,
    "Anti-aliased": pair.antialiased_pixels && formatCount(pair.antialiased_pixels),
    Score: typeof pair.score === "number" && formatScore(pair),
    Size: [...new Set(sizes)].join(" → "),
    Page: "page" in pair && `${pair.page + 1} of ${[...pages].join(" → ")}`,
    "Changed area": pair.box && `${formatSize(pair.box)} at ${pair.box.x}, ${pair.box.y}`,
    "Largest change in R, G, B, A": largest.some(Boolean) && largest.join(", "),
    "Compared by": distinctSettings.length > 1 && formatSettings(results.settings[pair.settings]),
    Baseline: pair.updated && "updated",
  }).filter(([, value]) => value);
}
