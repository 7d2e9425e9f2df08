// The stage: a pair's pictures in one of four views, with one pan and zoom for all of them.
"use strict";

class Viewer {
  static MARGIN = 16;
  static CAPTION_HEIGHT = 22;
  static MOST_ZOOM = 64;
  static GRID_ZOOM = 12;

  x = 0;
  y = 0;
  zoom = 1;
  split = 0.5;
  size = { width: 1, height: 1 };
  box = null;

  // `onZoom` receives the zoom, and `onPoint` the pixel under the pointer or null.
  constructor(stage, onZoom, onPoint) {
    Object.assign(this, { stage, onZoom, onPoint });
    stage.addEventListener("pointerdown", (event) => this.startDrag(event));
    stage.addEventListener("pointermove", (event) => this.point(event));
    stage.addEventListener("pointerleave", () => onPoint(null));
    stage.addEventListener("wheel", (event) => this.turnWheel(event), { passive: false });
    stage.addEventListener("dblclick", (event) => this.zoomBy(4, this.inPane(event)));
  }

  // All the panes that are shown have this size.
  get pane() {
    const panes = this.stage.dataset.view === "side" ? 2 : 1;
    return { width: this.stage.clientWidth / panes, height: this.stage.clientHeight };
  }

  show(pair, view) {
    for (const figure of this.stage.querySelectorAll("figure")) {
      figure.querySelector("img")?.remove();
      const src = pair.pictures[figure.id];
      if (src) figure.append(Object.assign(new Image(), { src, alt: figure.id }));
    }
    const sizes = [pair.baseline_size, pair.test_size].filter(Boolean);
    this.size = {
      width: Math.max(...sizes.map((size) => size.width)),
      height: Math.max(...sizes.map((size) => size.height)),
    };
    this.box = pair.box;
    this.stage.classList.toggle("boxed", Boolean(pair.box));
    for (const [key, value] of Object.entries(pair.box ?? {}))
      this.stage.style.setProperty(`--box-${key}`, `${value}px`);
    this.stage.dataset.view = view;
    this.reset();
  }

  // A place that the user chose stays in the middle.
  setView(view) {
    const before = this.pane.width;
    this.stage.dataset.view = view;
    if (this.moved) this.pan((this.pane.width - before) / 2, 0);
    else this.reset();
  }

  // A long page fills the pane's width and opens at its first change.
  reset() {
    const { width, height } = this.pane;
    const first = this.box ?? { y: 0, height: 0 };
    const area = { x: 0, y: 0, ...this.size };
    area.height = Math.min(area.height, (area.width * height) / width);
    if (area.height > this.size.height * 0.6) area.height = this.size.height;
    const above = Math.max((area.height - first.height) / 2, area.height / 8);
    area.y = Math.max(Math.min(first.y - above, this.size.height - area.height), 0);
    this.frame(area, Math.max(this.size.width, this.size.height) < 256 ? 8 : 1);
    this.moved = false;
  }

  fit() {
    this.frame({ x: 0, y: 0, ...this.size }, Viewer.MOST_ZOOM);
  }

  frameChanges() {
    if (this.box) this.frame(this.box, Viewer.MOST_ZOOM / 2);
  }

  frame(area, mostZoom) {
    const { width, height } = this.pane;
    const zoom = Math.min(
      (width - 2 * Viewer.MARGIN) / area.width,
      (height - 2 * (Viewer.MARGIN + Viewer.CAPTION_HEIGHT)) / area.height,
      mostZoom,
    );
    this.zoom = zoom > 1 ? Math.floor(zoom) : Math.max(zoom, 1e-4);
    this.x = width / 2 - (area.x + area.width / 2) * this.zoom;
    this.y = height / 2 - (area.y + area.height / 2) * this.zoom;
    this.pan(0, 0);
  }

  // The point `at` of the pane stays where it is.
  zoomBy(factor, at = { x: this.pane.width / 2, y: this.pane.height / 2 }) {
    const least = Math.min(64 / Math.max(this.size.width, this.size.height), 1);
    const zoom = Math.min(Math.max(this.zoom * factor, least), Viewer.MOST_ZOOM);
    const growth = zoom / this.zoom - 1;
    this.zoom = zoom;
    this.pan((this.x - at.x) * growth, (this.y - at.y) * growth);
  }

  // To the next power of two, where every pixel has the same size.
  zoomStep(direction) {
    const level = Math.floor(direction * Math.log2(this.zoom) + 1e-6) + 1;
    this.zoomBy(2 ** (direction * level) / this.zoom);
  }

  // The picture never leaves the pane's middle.
  pan(dx, dy) {
    const limit = (offset, side, room) =>
      Math.min(Math.max(offset, room / 2 - side * this.zoom), room / 2);
    this.x = limit(this.x + dx, this.size.width, this.pane.width);
    this.y = limit(this.y + dy, this.size.height, this.pane.height);
    this.moved = true;
    this.draw();
  }

  moveSplit(split) {
    this.split = Math.min(Math.max(split, 0), 1);
    this.draw();
  }

  draw() {
    const { style, classList } = this.stage;
    style.setProperty("--x", `${Math.round(this.x)}px`);
    style.setProperty("--y", `${Math.round(this.y)}px`);
    style.setProperty("--zoom", this.zoom);
    style.setProperty("--split", `${this.split * 100}%`);
    classList.toggle("magnified", this.zoom > 1);
    classList.toggle("gridded", this.zoom >= Viewer.GRID_ZOOM && Number.isInteger(this.zoom));
    this.onZoom(this.zoom);
  }

  inPane(event) {
    const { left, top } = this.stage.getBoundingClientRect();
    return { x: (event.clientX - left) % this.pane.width, y: event.clientY - top };
  }

  point(event) {
    const at = this.inPane(event);
    const x = Math.floor((at.x - Math.round(this.x)) / this.zoom);
    const y = Math.floor((at.y - Math.round(this.y)) / this.zoom);
    const inside = x >= 0 && y >= 0 && x < this.size.width && y < this.size.height;
    this.onPoint(inside ? { x, y } : null);
  }

  startDrag(start) {
    if (start.button !== 0) return;
    const { stage } = this;
    const left = stage.getBoundingClientRect().left;
    let last = start;
    stage.setPointerCapture(start.pointerId);
    stage.onlostpointercapture = () => (stage.onpointermove = null);
    stage.onpointermove = (event) => {
      if (start.target.id === "divider") this.moveSplit((event.clientX - left) / stage.clientWidth);
      else this.pan(event.clientX - last.clientX, event.clientY - last.clientY);
      last = event;
    };
  }

  // A pinch on a touchpad arrives as the wheel with Ctrl.
  turnWheel(event) {
    event.preventDefault();
    if (event.ctrlKey || event.metaKey) this.zoomBy(2 ** (-event.deltaY / 120), this.inPane(event));
    else this.pan(-event.deltaX, -event.deltaY);
  }
}
