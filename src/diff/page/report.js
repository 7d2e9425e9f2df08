// The selected pair, the page's address, and the controls.
/* global $, results, element, withStatus, storage, List, Review, Viewer */
/* global describeRun, factsOf, formatCount, noteOn, plural */
"use strict";

const VIEWS = [...$("views").children].map((button) => button.dataset.view);
const PAN_STEP = 80;
const THEME_KEY = "pixcl-theme";
const MISSING_PICTURES =
  "This pair's pictures are missing. The page needs the folder pixcl-pictures beside it. " +
  "If the comparison has been run again, reload the page.";

let chosenView = VIEWS[0];

const review = new Review();

const list = new List(review, {
  onFilter: () => refilter(),
  onPick(pair) {
    showList(false);
    select(pair);
  },
});

const viewer = new Viewer($("stage"), {
  onDraw({ zoom, area, areas }) {
    $("actual").textContent = `${Math.round(zoom * 100)}%`;
    $("changes").textContent = area < 0 ? plural(areas.length, "area") : `${area + 1} of ${areas.length}`;
    for (const button of $("areas").children) button.disabled = !areas.length;
  },
  onPoint: (pixel) => ($("position").textContent = pixel ? `x ${pixel.x}, y ${pixel.y}` : ""),
  onMissing: () => drawContent(MISSING_PICTURES, false),
});

// The selected pair

// A picture on one side only can be shown only side by side.
const viewOf = (pair) => (pair?.pictures.overlay ? chosenView : VIEWS[0]);

function drawViewButtons() {
  for (const button of $("views").children) {
    button.setAttribute("aria-pressed", button.dataset.view === viewOf(list.selected));
    button.disabled = !list.selected?.pictures.overlay && button.dataset.view !== VIEWS[0];
  }
}

function setView(view) {
  chosenView = view;
  drawViewButtons();
  viewer.setView(viewOf(list.selected));
}

function drawContent(note, pictured) {
  $("tools").hidden = $("stage").hidden = !pictured;
  $("note").hidden = !note;
  $("note").textContent = note;
}

function drawPair(pair) {
  const pictured = !pair.error && Object.keys(pair.pictures).length > 0;
  drawContent(noteOn(pair), pictured);
  withStatus(pair.status, $("status")).textContent = pair.status;
  $("name").firstChild.textContent = $("name").title = pair.name;
  $("facts").replaceChildren(
    ...factsOf(pair).map(([name, value]) =>
      element("div", {}, element("dt", {}, name), element("dd", {}, value)),
    ),
  );
  drawViewButtons();
  if (pictured) viewer.show(pair, results.settings[pair.settings].ignore, viewOf(pair));
}

function drawFooter() {
  const index = list.shown.indexOf(list.selected);
  const decision = review.decisionOn(list.selected);
  const accepted = review.pairsThatAre("accepted").length;
  $("place").textContent = index < 0 ? "" : `${formatCount(index + 1)} of ${formatCount(list.shown.length)}`;
  $("previous").disabled = index <= 0;
  $("next").disabled = index === list.shown.length - 1;
  for (const button of [$("accept"), $("reject")]) {
    button.disabled = !decision;
    button.setAttribute("aria-pressed", button.dataset.status === decision);
  }
  $("apply").disabled = !review.pairs.length;
  $("apply").textContent = accepted ? `Apply ${formatCount(accepted)}` : "Apply";
}

// With no pair, `note` says why.
function show(pair, note) {
  const isNew = pair !== list.selected;
  list.select(pair);
  $("heading").hidden = !pair;
  if (!pair) drawContent(note, false);
  else if (isNew) drawPair(pair);
  drawFooter();
}

function select(pair) {
  show(pair, "No pair passes the filter.");
  try {
    history.replaceState(list.filters, "", `#${encodeURIComponent(pair?.name ?? "")}`);
  } catch {
    // Safari limits how often this may be done.
  }
}

// Selects the first of `wanted` that passes the filters, or else the pair that is selected.
function refilter(...wanted) {
  list.filter();
  select([...wanted, list.selected].find((pair) => list.shown.includes(pair)) ?? list.shown[0]);
}

const step = (by) => select(list.neighbour(by));
const showList = (shown) => document.body.classList.toggle("listing", shown);

function clearSearch() {
  $("search").value = "";
  refilter();
}

// The address names the pair. The filters are in the history, so that a link does not carry them.

function linkedName() {
  try {
    return decodeURIComponent(location.hash.slice(1));
  } catch {
    return location.hash.slice(1);
  }
}

function followAddress() {
  const name = linkedName();
  const pair =
    results.pairs.find((each) => each.name === name) ??
    results.pairs.find((each) => each.name.normalize() === name.normalize());
  if (history.state) list.filters = history.state;
  list.filter();
  if (pair && !list.shown.includes(pair)) list.filters = {};
  if (pair || !name) refilter(pair);
  else show(undefined, `This report has no pair named ${name}`);
}

// The review

const undecidedRows = () => list.shown.filter((pair) => review.decisionOn(pair) === "undecided");

// Deciding goes on to the next pair, and deciding the same again undoes it.
function decide(decision) {
  const pair = list.selected;
  if (!review.decisionOn(pair)) return;
  const undoes = review.decisionOn(pair) === decision;
  review.decide(pair, undoes ? "undecided" : decision);
  refilter(list.neighbour(undoes ? 0 : 1), list.neighbour(-1));
}

function drawReview() {
  const accepted = review.pairsThatAre("accepted");
  const removed = accepted.filter((pair) => pair.status === "removed").length;
  const counts = ["accepted", "rejected", "undecided"].map(
    (decision) => `${formatCount(review.pairsThatAre(decision).length)} ${decision}`,
  );
  const deletions = removed ? ` The command deletes ${plural(removed, "baseline")} with no test picture.` : "";
  $("tally").textContent = `${counts.join(", ")}.${deletions}`;
  $("unsaved").hidden = storage.works;
  $("how").hidden = $("copy").hidden = !accepted.length;
  $("command").value = accepted.length ? review.command() : "";
  $("copy").textContent = "Copy";
  $("accept-rest").hidden = !undecidedRows().length;
  $("accept-rest").textContent = `Accept ${formatCount(undecidedRows().length)} more in the list`;
}

function decideAll(pairs, decision) {
  for (const pair of pairs) review.decide(pair, decision);
  refilter();
  drawReview();
}

function openReview() {
  if (!review.pairs.length) return;
  drawReview();
  $("review").showModal();
}

// navigator.clipboard is not there for a page that is served over plain HTTP.
function copyCommand() {
  $("command").select();
  if (document.execCommand("copy")) $("copy").textContent = "Copied";
}

// Controls

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
const systemTheme = () => (prefersDark.matches ? "dark" : "light");
const setTheme = (theme) => (document.documentElement.dataset.theme = theme);
const restoreTheme = () => setTheme(storage.get(THEME_KEY) ?? systemTheme());

function toggleTheme() {
  const theme = setTheme(document.documentElement.dataset.theme === "dark" ? "light" : "dark");
  if (theme === systemTheme()) storage.remove(THEME_KEY);
  else storage.set(THEME_KEY, theme);
}

const buttons = {
  next: () => step(1),
  previous: () => step(-1),
  accept: () => decide("accepted"),
  reject: () => decide("rejected"),
  apply: openReview,
  copy: copyCommand,
  "accept-rest": () => decideAll(undecidedRows(), "accepted"),
  forget: () => confirm("Forget every decision on this report?") && decideAll(review.pairs, "undecided"),
  "next-area": () => viewer.stepArea(1),
  "previous-area": () => viewer.stepArea(-1),
  changes: () => viewer.frameChanges(),
  "zoom-in": () => viewer.zoomStep(1),
  "zoom-out": () => viewer.zoomStep(-1),
  actual: () => viewer.zoomBy(1 / viewer.zoom),
  fit: () => viewer.fit(),
  "open-list": () => showList(true),
  "close-list": () => showList(false),
  clear: clearSearch,
  theme: toggleTheme,
  help: () => $("keys").showModal(),
};

const keys = {
  j: buttons.next,
  k: buttons.previous,
  arrowdown: buttons.next,
  arrowup: buttons.previous,
  home: () => step(-Infinity),
  end: () => step(Infinity),
  // A key that is held down must not decide on pairs unseen.
  y: (event) => event.repeat || buttons.accept(),
  x: (event) => event.repeat || buttons.reject(),
  u: buttons.apply,
  n: buttons["next-area"],
  p: buttons["previous-area"],
  arrowleft: () => viewer.moveSplit(viewer.split - 0.05),
  arrowright: () => viewer.moveSplit(viewer.split + 0.05),
  "shift+arrowleft": () => viewer.pan(PAN_STEP, 0),
  "shift+arrowright": () => viewer.pan(-PAN_STEP, 0),
  "shift+arrowup": () => viewer.pan(0, PAN_STEP),
  "shift+arrowdown": () => viewer.pan(0, -PAN_STEP),
  "+": buttons["zoom-in"],
  "=": buttons["zoom-in"],
  "-": buttons["zoom-out"],
  0: buttons.fit,
  a: buttons.actual,
  c: buttons.changes,
  t: buttons.theme,
  "?": buttons.help,
  "/"() {
    showList(true);
    $("search").focus();
    $("search").select();
  },
  escape() {
    showList(false);
    $("search").blur();
    if ($("search").value) clearSearch();
  },
  ...Object.fromEntries(VIEWS.map((view, i) => [i + 1, () => setView(view)])),
};

const keysInSearch = {
  arrowdown: keys.arrowdown,
  arrowup: keys.arrowup,
  escape: keys.escape,
  enter: () => $("search").blur(),
};

function pressKey(event) {
  const modified = event.ctrlKey || event.metaKey || event.altKey || event.isComposing;
  if (modified || document.querySelector("dialog[open]")) return;
  const key = event.key.toLowerCase();
  const table = event.target === $("search") ? keysInSearch : keys;
  const action = (event.shiftKey && table[`shift+${key}`]) || table[key];
  if (!action) return;
  event.preventDefault();
  action(event);
}

function drawSummary() {
  $("run").textContent = describeRun();
  if (results.baseline) $("run").title = `Baseline: ${results.baseline}\nTest: ${results.test}`;
  $("errors").hidden = !results.errors;
  $("errors").textContent = results.errors?.join("\n") ?? "";
  for (const [status, count] of Object.entries(results.counts))
    if (count) $("shares").append(withStatus(status, element("div", { style: `flex: ${count}` })));
}

for (const [id, action] of Object.entries(buttons)) $(id).addEventListener("click", action);
for (const button of $("views").children)
  button.addEventListener("click", () => setView(button.dataset.view));
addEventListener("keydown", pressKey);
addEventListener("popstate", followAddress);
addEventListener("storage", () => {
  review.load();
  followAddress();
  drawReview();
});
prefersDark.addEventListener("change", restoreTheme);

restoreTheme();
drawSummary();
followAddress();
