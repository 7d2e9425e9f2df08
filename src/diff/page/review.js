// What the reviewer has decided, and the command that applies it.
/* global results, storage */
/* exported Review */
"use strict";

class Review {
  static PREFIX = "pixcl-review:";
  static KEPT_MS = 90 * 24 * 3600 * 1000;

  pairs = results.pairs.filter((pair) => pair.review);
  decisions = new Map();

  // A decision is about two files' very bytes, so it outlasts a run only if both stay the same.
  static keyOf({ review }) {
    return `${Review.PREFIX}${review.baseline}:${review.test}:${review.file}`;
  }

  constructor() {
    for (const key of storage.keys().filter((each) => each.startsWith(Review.PREFIX)))
      if (Date.now() - storage.get(key)?.split(" ")[1] > Review.KEPT_MS) storage.remove(key);
    this.load();
  }

  load() {
    for (const pair of this.pairs)
      this.decisions.set(pair, storage.get(Review.keyOf(pair))?.split(" ")[0] ?? "undecided");
  }

  // "accepted", "rejected" or "undecided"; or undefined if there is nothing to decide.
  decisionOn(pair) {
    return this.decisions.get(pair);
  }

  decide(pair, decision) {
    this.decisions.set(pair, decision);
    if (decision === "undecided") storage.remove(Review.keyOf(pair));
    else storage.set(Review.keyOf(pair), `${decision} ${Date.now()}`);
  }

  pairsThatAre(decision) {
    return this.pairs.filter((pair) => this.decisionOn(pair) === decision);
  }

  // The accepted pairs' places in the list, such as "1-3,7".
  ranges() {
    const runs = [];
    results.pairs.forEach((pair, index) => {
      if (this.decisionOn(pair) !== "accepted") return;
      if (runs.at(-1)?.[1] === index) runs.at(-1)[1]++;
      else runs.push([index + 1, index + 1]);
    });
    return runs.map(([first, last]) => (first === last ? first : `${first}-${last}`)).join(",");
  }

  static shellWord(path) {
    const word = path.startsWith("-") ? `./${path}` : path;
    return /^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
  }

  // A page that was downloaded knows where it is now.
  static reportFolder() {
    try {
      if (location.protocol === "file:") return decodeURIComponent(location.pathname).replace(/\/[^/]*$/, "");
    } catch {
      // Its path is not UTF-8.
    }
    return results.review.report;
  }

  command() {
    const folders = [Review.reportFolder(), results.review.baselines].map(Review.shellWord);
    return `pixcl diff --accept ${results.review.id}:${this.ranges()} ${folders.join(" ")}`;
  }
}
