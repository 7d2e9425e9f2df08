// The list of pairs, its filters and the keyboard. Text from the results only ever becomes text
// nodes.
"use strict";

const $ = (id) => document.getElementById(id);
const results = JSON.parse($("results").textContent);
const ROW_HEIGHT = parseFloat(getComputedStyle(document.body).getPropertyValue("--row"));
const VIEWS = [...$("views").children].map((button) => button.dataset.view);
const PAN_STEP = 80;

const state = { status: "all", shown: [], pair: undefined, view: VIEWS[0] };

const viewer = new Viewer(
  $("stage"),
  (zoom) => ($("actual").textContent = `${Math.round(zoom * 100)}%`),
  (pixel) => ($("position").textContent = pixel ? `x ${pixel.x}, y ${pixel.y}` : ""),
);

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function withStatus(status, made) {
  made.dataset.status = status;
  return made;
}

// Words and numbers

const formatCount = (count) => count.toLocaleString("en");
const formatSize = (size) => `${size.width} × ${size.height}`;

function formatShare(pair) {
  const percent = (100 * pair.different_pixels) / pair.total_pixels;
  return percent > 0 && percent < 0.01 ? "<0.01%" : `${percent.toFixed(2)}%`;
}

function formatScore(pair) {
  return results.metric === "psnr" ? `${pair.score.toFixed(2)} dB` : pair.score.toFixed(4);
}

function amountOf(pair) {
  if (typeof pair.score === "number") return formatScore(pair);
  return pair.different_pixels ? formatShare(pair) : "";
}

function factsOf(pair) {
  const sizes = [pair.baseline_size, pair.test_size].filter(Boolean).map(formatSize);
  const largest = Object.values(pair.max_difference ?? {}).map((v) => Number(v.toPrecision(3)));
  return Object.entries({
    "Different pixels":
      pair.total_pixels && `${formatCount(pair.different_pixels)} (${formatShare(pair)})`,
    "Anti-aliased": pair.antialiased_pixels && formatCount(pair.antialiased_pixels),
    Score: typeof pair.score === "number" && formatScore(pair),
    Size: [...new Set(sizes)].join(" → "),
    "Changed area": pair.box && `${formatSize(pair.box)} at ${pair.box.x}, ${pair.box.y}`,
    "Largest change in R, G, B, A": largest.some(Boolean) && largest.join(", "),
    Baseline: pair.updated && "updated",
  }).filter(([, value]) => value);
}

function noteOn(pair) {
  if (!pair) return results.pairs.length ? "No pair passes the filter." : "There are no pictures.";
  if (pair.error) return pair.error;
  if (pair.status !== "same") return "The picture could not be read.";
  return pair.different_pixels ? "The difference is within what is allowed." : "No difference.";
}

// The list. Only the rows in sight exist, however many pairs there are.

function rowOf(pair, index) {
  const cut = pair.name.lastIndexOf("/") + 1;
  const row = element(
    "div",
    { className: "row", id: `row-${index}`, title: pair.name },
    element("span", { className: "file" }, pair.name.slice(cut)),
    element("span", { className: "amount" }, amountOf(pair)),
    element("span", { className: "folder" }, pair.name.slice(0, cut)),
    element("span", { className: "status" }, pair.status),
  );
  row.setAttribute("role", "option");
  row.setAttribute("aria-selected", pair === state.pair);
  row.style.top = `${index * ROW_HEIGHT}px`;
  row.addEventListener("click", () => select(pair));
  return withStatus(pair.status, row);
}

function drawRows() {
  const { scrollTop, clientHeight } = $("list");
  const spare = 8;
  const first = Math.max(Math.floor(scrollTop / ROW_HEIGHT) - spare, 0);
  const end = Math.ceil((scrollTop + clientHeight) / ROW_HEIGHT) + spare;
  const rows = state.shown.slice(first, end).map((pair, i) => rowOf(pair, first + i));
  $("rows").replaceChildren(...rows);
}

function scrollToSelection() {
  const list = $("list");
  const index = state.shown.indexOf(state.pair);
  const least = (index + 1) * ROW_HEIGHT - list.clientHeight;
  list.scrollTop = Math.min(Math.max(list.scrollTop, least), index * ROW_HEIGHT);
  list.setAttribute("aria-activedescendant", `row-${index}`);
  drawRows();
}

function applyFilters(wanted = state.pair) {
  const words = $("search").value.toLowerCase().split(/\s+/);
  state.shown = results.pairs.filter(
    (pair) =>
      (state.status === "all" || pair.status === state.status) &&
      words.every((word) => pair.name.toLowerCase().includes(word)),
  );
  for (const button of $("filters").children)
    button.setAttribute("aria-pressed", button.dataset.status === state.status);
  $("rows").style.height = `${state.shown.length * ROW_HEIGHT}px`;
  select(state.shown.includes(wanted) ? wanted : state.shown[0]);
}

function drawSummary() {
  const total = results.pairs.length;
  const counts = Object.entries(results.counts).filter(([, count]) => count);
  const pairs = `${formatCount(total)} ${total === 1 ? "pair" : "pairs"}`;
  $("run").textContent = `${pairs} by ${results.metric}, in ${results.seconds.toFixed(2)} s`;
  $("run").title = `Baseline: ${results.baseline}\nTest: ${results.test}`;
  for (const [status, count] of counts)
    $("shares").append(withStatus(status, element("div", { style: `flex: ${count}` })));
  for (const [status, count] of [["all", total], ...counts]) {
    const button = element("button", {}, element("b", {}, formatCount(count)), ` ${status}`);
    button.addEventListener("click", () => {
      state.status = status === state.status ? "all" : status;
      applyFilters();
    });
    $("filters").append(withStatus(status, button));
  }
}

// The selected pair

// A picture on one side only can be shown only side by side.
const viewOf = (pair) => (pair?.pictures.overlay ? state.view : VIEWS[0]);

function drawViewButtons() {
  for (const button of $("views").children) {
    button.setAttribute("aria-pressed", button.dataset.view === viewOf(state.pair));
    button.disabled = !state.pair?.pictures.overlay && button.dataset.view !== VIEWS[0];
  }
}

function setView(view) {
  state.view = view;
  drawViewButtons();
  viewer.setView(viewOf(state.pair));
}

function select(pair) {
  const again = pair && pair === state.pair;
  state.pair = pair;
  scrollToSelection();
  if (again) return;

  const pictured = Boolean(pair && !pair.error && Object.keys(pair.pictures).length);
  document.querySelector("main header").hidden = !pair;
  document.querySelector("nav").hidden = $("stage").hidden = !pictured;
  $("note").hidden = pictured;
  $("note").textContent = pictured ? "" : noteOn(pair);
  if (!pair) return;

  location.replace(`#${encodeURIComponent(pair.name)}`);
  withStatus(pair.status, $("status")).textContent = pair.status;
  $("name").textContent = pair.name;
  $("facts").replaceChildren(
    ...factsOf(pair).map(([name, value]) =>
      element("div", {}, element("dt", {}, name), element("dd", {}, value)),
    ),
  );
  $("changes").disabled = !pair.box;
  drawViewButtons();
  if (pictured) viewer.show(pair, viewOf(pair));
}

function step(by) {
  const index = state.shown.indexOf(state.pair) + by;
  select(state.shown[Math.min(Math.max(index, 0), state.shown.length - 1)]);
}

const linkedPair = () =>
  results.pairs.find((pair) => `#${encodeURIComponent(pair.name)}` === location.hash);

// Controls

const setDark = (dark) => (document.documentElement.dataset.theme = dark ? "dark" : "light");

const buttons = {
  "zoom-in": () => viewer.zoomStep(1),
  "zoom-out": () => viewer.zoomStep(-1),
  actual: () => viewer.zoomBy(1 / viewer.zoom),
  fit: () => viewer.fit(),
  changes: () => viewer.frameChanges(),
  theme: () => setDark(document.documentElement.dataset.theme !== "dark"),
  help: () => $("keys").showModal(),
};

const keys = {
  j: () => step(1),
  k: () => step(-1),
  arrowdown: () => step(1),
  arrowup: () => step(-1),
  home: () => step(-Infinity),
  end: () => step(Infinity),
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
  "/": () => $("search").focus(),
  ...Object.fromEntries(VIEWS.map((view, i) => [i + 1, () => setView(view)])),
};

function pressKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || $("keys").open) return;
  const key = event.key.toLowerCase();
  if (event.target === $("search") && key !== "arrowdown" && key !== "arrowup") {
    if (key === "enter" || key === "escape") $("search").blur();
    return;
  }
  const action = (event.shiftKey && keys[`shift+${key}`]) || keys[key];
  if (!action) return;
  event.preventDefault();
  action();
}

for (const [id, action] of Object.entries(buttons)) $(id).addEventListener("click", action);
for (const button of $("views").children)
  button.addEventListener("click", () => setView(button.dataset.view));
$("search").addEventListener("input", () => applyFilters());
$("list").addEventListener("scroll", drawRows);
addEventListener("keydown", pressKey);
addEventListener("hashchange", () => applyFilters(linkedPair()));
addEventListener("resize", () => {
  drawRows();
  viewer.setView(viewOf(state.pair));
});

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
prefersDark.addEventListener("change", () => setDark(prefersDark.matches));
setDark(prefersDark.matches);
drawSummary();
applyFilters(linkedPair());
