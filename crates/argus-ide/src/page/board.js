// The view of the world. One too large for the panel scrolls, zooms, and follows Argus.

import { byId, onClick } from "./dom.js";
import { CELL, Pieces, edgePath, ground, place, shape } from "./drawing.js";

/** @import { Cell, Edge, Pose, Scene } from "./types.js" */

/** The width of a cell: the least and most without zooming, and the least with it. */
const SMALLEST_CELL_PIXELS = 24;
const LARGEST_CELL_PIXELS = 150;
const TINIEST_CELL_PIXELS = 2;
const ZOOM_STEP = 1.5;
/** Around the world, and the width of the rulers. */
const MARGIN_PIXELS = 26;
const ROOM_AROUND_ARGUS_PIXELS = 80;

export class Board {
  box = byId("board");
  pieces = new Pieces();
  /** Where the run began, drawn faintly. */
  #start = new Pieces();
  #ground = shape("g", {});
  #ghost = shape("path", { class: "ghost" });
  #cursor = shape("rect", { class: "cursor", x: -43, y: -43, width: 86, height: 86, rx: 10 });
  #svg = shape("svg", { "aria-hidden": "true" });
  #rulers = byId("rulers", SVGElement);

  #scene;
  #at;
  #cellPixels = CELL;
  /** @type {number | null} The width of a cell that the user has chosen. */
  #zoom = null;

  /** @param {Scene} scene */
  constructor(scene) {
    this.#scene = scene;
    this.#at = scene.pose.at;
    const { argus, bone, door } = this.pieces;
    [argus.id, bone.id, door.id] = ["argus", "bone", "door"];
    const start = shape("g", { id: "start" }, this.#start.argus, this.#start.bone);
    this.#svg.append(this.#ground, this.#ghost, start, door, this.#cursor, argus, bone);
    this.#ground.append(...ground(scene));
    this.box.append(this.#svg);

    new ResizeObserver(() => {
      this.#fit();
      this.findArgus();
    }).observe(this.box);
    this.box.addEventListener("scroll", () => this.#drawRulers());
    this.box.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    onClick("zoom-in", () => this.zoom(1));
    onClick("zoom-out", () => this.zoom(-1));
    onClick("find-argus", () => this.#centre(this.#at));
  }

  /**
   * @param {Scene} scene
   * @param {Pose} pose
   * @param {number} seconds How long the movement takes.
   */
  show(scene, pose, seconds) {
    const before = this.#scene;
    const isResized = String(scene.size) !== String(before.size);
    const hasMoved = String(pose.at) !== String(this.#at);
    [this.#scene, this.#at] = [scene, pose.at];
    this.#svg.style.setProperty("--beat", `${isResized ? 0 : seconds}s`);
    if (isResized || (scene !== before && String(scene.walls) !== String(before.walls))) {
      this.#ground.replaceChildren(...ground(scene));
    }
    if (isResized) {
      this.#zoom = null;
      this.#fit();
    }
    this.pieces.show(scene.doorway, pose);
    this.#start.show(scene.doorway, scene.pose);
    this.box.classList.toggle("away", pose.description !== scene.pose.description);
    if (hasMoved || isResized) this.findArgus();
  }

  findArgus() {
    this.#reveal(this.#at);
  }

  /** @param {Edge | null} edge The one that a click would change. */
  hint(edge) {
    this.#ghost.setAttribute("d", edge ? edgePath(edge) : "");
    this.box.classList.toggle("on-edge", edge !== null);
  }

  /**
   * @param {Cell} cell
   * @param {boolean} scrolls
   */
  showCursor(cell, scrolls) {
    place(this.#cursor, cell);
    if (scrolls) this.#reveal(cell);
  }

  /**
   * Where a point of the window is, in cells and fractions of them.
   * @param {{clientX: number, clientY: number}} point
   * @returns {Cell}
   */
  locate({ clientX, clientY }) {
    const { left, top } = this.#svg.getBoundingClientRect();
    const cells = (/** @type {number} */ pixels) => (pixels - MARGIN_PIXELS) / this.#cellPixels;
    return [cells(clientX - left) + 0.5, cells(clientY - top) + 0.5];
  }

  /** @param {number} steps In, or out if negative. Argus stays in view if he is. */
  zoom(steps) {
    const { left, top, width, height } = this.box.getBoundingClientRect();
    const middle = this.locate({ clientX: left + width / 2, clientY: top + height / 2 });
    const seesArgus = [width, height].every(
      (length, axis) => Math.abs(this.#at[axis] - middle[axis]) * this.#cellPixels < length / 2,
    );
    this.#zoom = this.#cellPixels * ZOOM_STEP ** steps;
    this.#fit();
    this.#centre(seesArgus ? this.#at : middle);
  }

  /** @param {WheelEvent} event A pinch on a touchpad comes as the wheel with Ctrl. */
  #wheel(event) {
    if (!event.ctrlKey || byId("zoom").hidden) return;
    event.preventDefault();
    this.zoom(Math.min(Math.max(-event.deltaY / 50, -1), 1));
  }

  #fit() {
    const [columns, rows] = this.#scene.size;
    const whole = Math.min(
      (this.box.offsetWidth - 2 * MARGIN_PIXELS - 1) / columns,
      (this.box.offsetHeight - 2 * MARGIN_PIXELS - 1) / rows,
    );
    byId("zoom").hidden = whole >= SMALLEST_CELL_PIXELS;
    if (byId("zoom").hidden) this.#zoom = null;
    const least = Math.max(whole, this.#zoom ? TINIEST_CELL_PIXELS : SMALLEST_CELL_PIXELS);
    const cell = Math.min(Math.max(this.#zoom ?? 0, least), LARGEST_CELL_PIXELS);
    const [width, height] = [columns, rows].map((cells) => cells * cell + 2 * MARGIN_PIXELS);
    const view = [-MARGIN_PIXELS, -MARGIN_PIXELS, width, height].map((n) => (n * CELL) / cell);
    this.#cellPixels = cell;
    this.#svg.setAttribute("viewBox", view.join(" "));
    this.#svg.setAttribute("width", String(width));
    this.#svg.setAttribute("height", String(height));
    this.#svg.style.setProperty("--pixel", `${CELL / Math.max(cell, 12)}px`);
    this.#drawRulers();
  }

  /** The numbers of the columns and rows in view. They stay at the edge as the world scrolls. */
  #drawRulers() {
    const [box, svg] = [this.box.getBoundingClientRect(), this.#svg.getBoundingClientRect()];
    const origin = [svg.left - box.left, svg.top - box.top].map((n) => n + MARGIN_PIXELS);
    const [left, top] = origin.map((n) => Math.max(n - MARGIN_PIXELS, 0));
    const [lengths, cell] = [[this.box.clientWidth, this.box.clientHeight], this.#cellPixels];

    /** @type {(axis: number, pixels: number) => [number, number][]} Numbers, and their places. */
    const marks = (axis, pixels) => {
      const every = [1, 2, 5, 10, 20].find((step) => step * cell >= pixels) ?? 50;
      const first = Math.max(Math.ceil((MARGIN_PIXELS - origin[axis]) / cell + 0.5), 1);
      const last = Math.min((lengths[axis] - origin[axis]) / cell + 0.5, this.#scene.size[axis]);
      const numbers = Array.from({ length: last - first + 1 }, (_, n) => first + n);
      return numbers
        .filter((n) => n % every === 0)
        .map((n) => [n, origin[axis] + (n - 0.5) * cell]);
    };
    const [band, middle] = [MARGIN_PIXELS - 4, (MARGIN_PIXELS - 4) / 2];
    const digits = String(this.#scene.size[0]).length;
    this.#rulers.replaceChildren(
      shape("rect", { y: top, width: lengths[0], height: band }),
      shape("rect", { x: left, width: band, height: lengths[1] }),
      ...marks(0, 7 * digits + 6).map(([n, x]) => shape("text", { x, y: top + middle }, `${n}`)),
      ...marks(1, 14).map(([n, y]) => shape("text", { x: left + middle + 1, y }, `${n}`)),
    );
  }

  /** @param {Cell} cell */
  #pixels(cell) {
    return cell.map((n) => MARGIN_PIXELS + (n - 0.5) * this.#cellPixels);
  }

  /** @param {Cell} cell */
  #centre(cell) {
    const [x, y] = this.#pixels(cell);
    this.box.scrollTo(x - this.box.clientWidth / 2, y - this.box.clientHeight / 2);
  }

  /** @param {Cell} cell Brought into view, with room around it. */
  #reveal(cell) {
    const { scrollLeft, scrollTop, clientWidth, clientHeight } = this.box;
    const [x, y] = this.#pixels(cell);
    const room = Math.min(ROOM_AROUND_ARGUS_PIXELS, clientWidth / 2, clientHeight / 2);
    this.box.scrollTo(
      Math.min(Math.max(scrollLeft, x + room - clientWidth), x - room),
      Math.min(Math.max(scrollTop, y + room - clientHeight), y - room),
    );
  }
}
