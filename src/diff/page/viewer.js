// The stage: a pair's pictures in one of four views, with one pan and zoom for all of them.
/* global clamp, element */
/* exported Viewer */
"use strict";

class Viewer {
  static MARGIN = 16;
  static CAPTION_HEIGHT = 22;
  static MOST_ZOOM = 64;
  static GRID_ZOOM = 12;
  static AREA_ZOOM = 8; // at which the smallest change still has its surroundings

  // The point of the picture that is in the middle of each pane, whatever size that has.
  centre = { x: 0, y: 0 };
  zoom = 1;
  split = 0.5;
  size = { width: 1, height: 1 };
  box = null;
  areas = [];
  area = -1; // the index of the one that was last gone to
  pointers = new Map(); // where each one that is down was last

  // `onDraw` hears of any change, `onPoint` of the pixel under the pointer or null, and
  // `onMissing` of a picture that does not load.
  constructor(stage, listeners) {
    Object.assign(this, { stage, figures: [...stage.querySelectorAll("figure")] }, listeners);
    stage.addEventListener("pointerdown", (event) => this.press(event));
    stage.addEventListener("pointermove", (event) => this.move(event));
    stage.addEventListener("lostpointercapture", (event) => this.pointers.delete(event.pointerId));
    stage.addEventListener("pointerleave", () => this.onPoint(null));
    stage.addEventListener("wheel", (event) => this.turnWheel(event), { passive: false });
    stage.addEventListener("dblclick", (event) => this.zoomBy(4, this.fromMiddle(event)));
    new ResizeObserver(() => this.arrange()).observe(stage);
  }

  get panes() {
    return this.figures.map((figure) => figure.getBoundingClientRect()).filter((pane) => pane.width);
  }

  // All the panes that are shown have this size.
  get pane() {
    return this.panes[0] ?? { width: 1, height: 1 };
  }

  static mark(className, { x, y, width, height }) {
    const style = `--left: ${x}px; --top: ${y}px; --width: ${width}px; --height: ${height}px`;
    return element("div", { className, style });
  }

  show(pair, ignored, view) {
    const sizes = [pair.baseline_size, pair.test_size].filter(Boolean);
    const most = (side) => Math.max(...sizes.map((size) => size[side]));
    this.size = { width: most("width"), height: most("height") };
    Object.assign(this, { box: pair.box, areas: pair.areas, area: -1, moved: false });
    for (const figure of this.figures) {
      figure.querySelector("img")?.remove();
      const src = pair.pictures[figure.id];
      const onerror = ({ target }) => target.isConnected && this.onMissing();
      if (src) figure.append(element("img", { src, alt: figure.id, onerror }));
      figure.querySelector(".marks").replaceChildren(
        ...(src ? this.areas.map((area) => Viewer.mark("area", area)) : []),
        ...(src ? ignored.map((area) => Viewer.mark("ignored", area)) : []),
      );
    }
    this.setView(view);
  }

  setView(view) {
    this.stage.dataset.view = view;
    this.arrange();
  }

  // A place that the user chose stays in the middle.
  arrange() {
    const { clientWidth, clientHeight, classList } = this.stage;
    classList.toggle("stacked", clientHeight > clientWidth && this.size.width > this.size.height);
    if (this.moved) this.draw();
    else this.reset();
  }

  // A long page fills the pane's width and opens at its first change.
  reset() {
    const { width, height } = this.pane;
    const first = this.areas[0] ?? { y: 0, height: 0 };
    const area = { x: 0, y: 0, ...this.size };
    area.height = Math.min(area.height, (area.width * height) / width);
    if (area.height > this.size.height * 0.6) area.height = this.size.height;
    const above = Math.max((area.height - first.height) / 2, area.height / 8);
    area.y = clamp(first.y - above, 0, this.size.height - area.height);
    this.frame(area, Math.max(this.size.width, this.size.height) < 256 ? 8 : 1);
    this.moved = false;
  }

  fit() {
    this.frame({ x: 0, y: 0, ...this.size }, Viewer.MOST_ZOOM);
  }

  frameChanges() {
    this.area = -1;
    if (this.box) this.frame(this.box, Viewer.MOST_ZOOM / 2);
  }

  // After the last comes the first.
  stepArea(by) {
    const count = this.areas.length;
    if (!count) return;
    this.area = this.area < 0 && by < 0 ? count - 1 : (this.area + by + count) % count;
    this.frame(this.areas[this.area], Viewer.AREA_ZOOM);
  }

  frame(area, mostZoom) {
    const { width, height } = this.pane;
    const zoom = Math.min(
      (width - 2 * Viewer.MARGIN) / area.width,
      (height - 2 * Viewer.MARGIN - Viewer.CAPTION_HEIGHT) / area.height,
      mostZoom,
    );
    this.zoom = zoom > 1 ? Math.floor(zoom) : Math.max(zoom, 1e-4);
    this.centre = { x: area.x + area.width / 2, y: area.y + area.height / 2 };
    this.pan(0, 0);
  }

  // What lies at `at`, from the pane's middle, stays there.
  zoomBy(factor, at = { x: 0, y: 0 }) {
    const least = Math.min(64 / Math.max(this.size.width, this.size.height), 1, this.zoom);
    const zoom = clamp(this.zoom * factor, least, Viewer.MOST_ZOOM);
    const growth = zoom / this.zoom - 1;
    this.zoom = zoom;
    this.pan(-at.x * growth, -at.y * growth);
  }

  // To the next power of two, where every pixel has the same size.
  zoomStep(direction) {
    const level = Math.floor(direction * Math.log2(this.zoom) + 1e-6) + 1;
    this.zoomBy(2 ** (direction * level) / this.zoom);
  }

  // The picture never leaves the pane's middle.
  pan(dx, dy) {
    this.centre.x = clamp(this.centre.x - dx / this.zoom, 0, this.size.width);
    this.centre.y = clamp(this.centre.y - dy / this.zoom, 0, this.size.height);
    this.moved = true;
    this.draw();
  }

  moveSplit(split) {
    this.split = clamp(split, 0, 1);
    this.draw();
  }

  draw() {
    const { style, classList } = this.stage;
    const { width, height } = this.pane;
    style.setProperty("--x", `${Math.round(width / 2 - this.centre.x * this.zoom)}px`);
    style.setProperty("--y", `${Math.round(height / 2 - this.centre.y * this.zoom)}px`);
    style.setProperty("--zoom", this.zoom);
    style.setProperty("--split", `${this.split * 100}%`);
    classList.toggle("magnified", this.zoom > 1);
    classList.toggle("gridded", this.zoom >= Viewer.GRID_ZOOM && Number.isInteger(this.zoom));
    for (const figure of this.figures)
      figure.querySelectorAll(".area").forEach((mark, i) => mark.classList.toggle("current", i === this.area));
    this.onDraw(this);
  }

  // Where a point of the window lies from the middle of the pane that it is in.
  fromMiddle({ clientX, clientY }) {
    const { panes } = this;
    const pane = panes.findLast(({ left, top }) => clientX >= left && clientY >= top) ?? panes[0];
    return { x: clientX - pane.left - pane.width / 2, y: clientY - pane.top - pane.height / 2 };
  }

  point(event) {
    const at = this.fromMiddle(event);
    const x = Math.floor(this.centre.x + at.x / this.zoom);
    const y = Math.floor(this.centre.y + at.y / this.zoom);
    const inside = x >= 0 && y >= 0 && x < this.size.width && y < this.size.height;
    this.onPoint(inside ? { x, y } : null);
  }

  press(event) {
    if (event.button !== 0) return;
    this.holdsDivider = event.target.id === "divider";
    this.pointers.set(event.pointerId, event);
    this.stage.setPointerCapture(event.pointerId);
  }

  move(event) {
    const last = this.pointers.get(event.pointerId);
    if (last) {
      this.pointers.set(event.pointerId, event);
      const other = [...this.pointers.values()].find((each) => each !== event);
      const { left, width } = this.stage.getBoundingClientRect();
      if (other) this.pinch(other, last, event);
      else if (this.holdsDivider) this.moveSplit((event.clientX - left) / width);
      else this.pan(event.clientX - last.clientX, event.clientY - last.clientY);
    }
    this.point(event);
  }

  // One finger is `still`, and the other went `from` one place `to` another.
  pinch(still, from, to) {
    const span = (end) => Math.hypot(end.clientX - still.clientX, end.clientY - still.clientY) || 1;
    const between = (axis) => (from[axis] + still[axis]) / 2;
    const at = this.fromMiddle({ clientX: between("clientX"), clientY: between("clientY") });
    this.zoomBy(span(to) / span(from), at);
    this.pan((to.clientX - from.clientX) / 2, (to.clientY - from.clientY) / 2);
  }

  // A pinch on a touchpad arrives as the wheel with Ctrl.
  turnWheel(event) {
    event.preventDefault();
    if (event.ctrlKey || event.metaKey) this.zoomBy(2 ** (-event.deltaY / 120), this.fromMiddle(event));
    else this.pan(-event.deltaX, -event.deltaY);
  }
}
