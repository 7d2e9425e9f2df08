// The list of pairs and its filters. Only the rows in sight exist, however many pairs there are.
/* global $, results, clamp, element, withStatus, amountOf, formatCount, searchable */
/* exported List */
"use strict";

class List {
  static ROW_HEIGHT = parseFloat(getComputedStyle(document.body).getPropertyValue("--row"));
  static SPARE_ROWS = 8;

  status = "all"; // or a pair's status, or a decision
  shown = [];
  selected = undefined;

  // `onPick` hears of a row that is clicked, and `onFilter` of a change to the filters.
  constructor(review, listeners) {
    Object.assign(this, { review }, listeners);
    const decisions = review.pairs.length ? ["undecided", "accepted", "rejected"] : [];
    const statuses = Object.keys(results.counts).filter((status) => results.counts[status]);
    for (const status of ["all", ...statuses, ...decisions]) {
      const button = element("button", {}, element("b", {}), ` ${status}`);
      button.addEventListener("click", () => {
        this.status = status === this.status ? "all" : status;
        this.onFilter();
      });
      $("filters").append(withStatus(status, button));
    }
    $("search").addEventListener("input", () => this.onFilter());
    $("list").addEventListener("scroll", () => this.drawRows());
    new ResizeObserver(() => this.scrollToSelection()).observe($("list"));
  }

  get filters() {
    return { search: $("search").value, status: this.status };
  }

  set filters({ search = "", status = "all" }) {
    const offered = [...$("filters").children].some((button) => button.dataset.status === status);
    $("search").value = search;
    this.status = offered ? status : "all";
  }

  has(pair, status) {
    return status === "all" || pair.status === status || this.review.decisionOn(pair) === status;
  }

  filter() {
    const words = searchable($("search").value).split(/\s+/);
    this.shown = results.pairs.filter(
      (pair) => this.has(pair, this.status) && words.every((word) => searchable(pair.name).includes(word)),
    );
    for (const button of $("filters").children) {
      const { status } = button.dataset;
      button.setAttribute("aria-pressed", status === this.status);
      button.firstChild.textContent = formatCount(results.pairs.filter((pair) => this.has(pair, status)).length);
    }
    $("clear").hidden = !$("search").value;
    $("rows").style.height = `${this.shown.length * List.ROW_HEIGHT}px`;
  }

  // The pair that is `by` rows from the selected one, or as near as there is one.
  neighbour(by) {
    return this.shown[clamp(this.shown.indexOf(this.selected) + by, 0, this.shown.length - 1)];
  }

  select(pair) {
    this.selected = pair;
    this.scrollToSelection();
  }

  scrollToSelection() {
    const list = $("list");
    const index = this.shown.indexOf(this.selected);
    const least = (index + 1) * List.ROW_HEIGHT - list.clientHeight;
    list.scrollTop = clamp(list.scrollTop, least, index * List.ROW_HEIGHT);
    list.setAttribute("aria-activedescendant", index < 0 ? "" : `row-${index}`);
    this.drawRows();
  }

  rowOf(pair, index) {
    const cut = pair.name.lastIndexOf("/") + 1;
    const part = (kind, text) =>
      element("span", { className: `${kind} keeps-end` }, element("bdi", { dir: "ltr" }, text));
    const decision = this.review.decisionOn(pair);
    const status = decision === "accepted" || decision === "rejected" ? decision : pair.status;
    const row = element(
      "div",
      { className: "row", id: `row-${index}`, title: pair.name },
      part("file", pair.name.slice(cut)),
      element("span", { className: "amount" }, amountOf(pair)),
      part("folder", pair.name.slice(0, cut)),
      element("span", { className: "status" }, status),
    );
    row.setAttribute("role", "option");
    row.setAttribute("aria-selected", pair === this.selected);
    row.style.top = `${index * List.ROW_HEIGHT}px`;
    row.addEventListener("click", () => this.onPick(pair));
    return withStatus(status, row);
  }

  drawRows() {
    const { scrollTop, clientHeight } = $("list");
    const first = Math.max(Math.floor(scrollTop / List.ROW_HEIGHT) - List.SPARE_ROWS, 0);
    const end = Math.ceil((scrollTop + clientHeight) / List.ROW_HEIGHT) + List.SPARE_ROWS;
    $("rows").replaceChildren(...this.shown.slice(first, end).map((pair, i) => this.rowOf(pair, first + i)));
  }
}
