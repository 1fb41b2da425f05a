// Draws a world. One too large for the panel scrolls, and follows Argus.

import { byId } from "./dom.js";

/** @import { Cell, Edge, Pose, Scene, Side } from "./api.js" */

/** The width of a cell in the drawing's units. */
const CELL = 100;
const SMALLEST_CELL_PIXELS = 26;
const LARGEST_CELL_PIXELS = 150;
const MARGIN_PIXELS = 30;

/** @type {Record<Side, {dx: number, dy: number, degrees: number}>} */
export const SIDES = {
  north: { dx: 0, dy: -1, degrees: 270 },
  east: { dx: 1, dy: 0, degrees: 0 },
  south: { dx: 0, dy: 1, degrees: 90 },
  west: { dx: -1, dy: 0, degrees: 180 },
};

/**
 * The middle of an edge, in cells. It is the same from either side.
 * @param {Edge} edge
 * @returns {Cell}
 */
export function middle([[x, y], side]) {
  return [x + SIDES[side].dx / 2, y + SIDES[side].dy / 2];
}

/** @param {Cell} cell It may have fractions; whole numbers are the centres of cells. */
function units([x, y]) {
  return [(x - 0.5) * CELL, (y - 0.5) * CELL];
}

/** @param {Edge} edge */
function edgePath(edge) {
  const [x, y] = units(middle(edge));
  return SIDES[edge[1]].dx ? `M${x} ${y - CELL / 2}v${CELL}` : `M${x - CELL / 2} ${y}h${CELL}`;
}

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/**
 * @param {SVGElement} element
 * @param {Cell} cell
 */
export function place(element, cell) {
  const [x, y] = units(cell);
  element.style.translate = `${x}px ${y}px`;
}

/** @param {number} mirror Each half of the door is hinged at one doorpost. */
function leaf(mirror) {
  const lines = shape("path", { class: "leaf", d: "M-4 0v48M4 0v48" });
  return shape("g", { transform: `scale(1 ${mirror}) translate(0 -47)` }, lines);
}

export class Board {
  box = byId("board");
  #eye = shape("circle", { cx: -1, r: 3.6 });
  #body = shape("g", {}, shape("path", { d: "M0 0 24-24a34 34 0 1 0 0 48z" }), this.#eye);
  #oval = shape("ellipse", { rx: 17, ry: 10 });
  argus = shape("g", { id: "argus" }, this.#body);
  bone = shape("g", { id: "bone" }, this.#oval);
  #ground = shape("g", {});
  #door = shape("g", { id: "door" }, leaf(1), leaf(-1));
  #ghost = shape("path", { class: "ghost" });
  #cursor = shape("rect", { class: "cursor", x: -43, y: -43, width: 86, height: 86, rx: 10 });
  #svg = shape("svg", { "aria-hidden": "true" });

  #scene;
  #cellPixels = CELL;
  /** Never wrapped, so that a turn from north to east goes the short way. */
  #degrees = 0;

  /** @param {Scene} scene */
  constructor(scene) {
    this.#scene = scene;
    this.#svg.append(this.#ground, this.#ghost, this.#door, this.#cursor, this.argus, this.bone);
    this.#drawGround();
    this.show(scene, scene.pose, 0);
    this.box.append(this.#svg);
    new ResizeObserver(() => this.#fit()).observe(this.box);
  }

  /**
   * @param {Scene} scene
   * @param {Pose} pose
   * @param {number} seconds How long the movement takes.
   */
  show(scene, { at, facing, bone, door }, seconds) {
    const ground = (/** @type {Scene} */ { size, walls }) => String([size, walls]);
    const isNew = scene !== this.#scene && ground(scene) !== ground(this.#scene);
    this.#scene = scene;
    this.#svg.style.setProperty("--beat", `${seconds}s`);
    if (isNew) this.#drawGround();

    const { dx, dy, degrees } = SIDES[facing];
    this.#degrees = degrees + 360 * Math.round((this.#degrees - degrees) / 360);
    this.#body.style.rotate = `${this.#degrees}deg`;
    this.#eye.setAttribute("cy", facing === "west" ? "19" : "-19");
    const before = this.argus.style.translate;
    place(this.argus, at);
    if (this.argus.style.translate !== before) this.#reveal(at);

    // A bone that is held is in his mouth, and one at his feet lies clear of him.
    if (!bone) place(this.bone, [at[0] + dx * 0.25, at[1] + dy * 0.25]);
    else if (String(bone) === String(at)) place(this.bone, [at[0] + 0.27, at[1] + 0.33]);
    else place(this.bone, bone);
    this.#oval.style.rotate = !bone && dy ? "90deg" : "0deg";
    this.#door.classList.toggle("open", door === "open");
  }

  /** @param {Edge | null} edge The one that a click would change. */
  hint(edge) {
    this.#ghost.setAttribute("d", edge ? edgePath(edge) : "");
    this.box.classList.toggle("on-edge", edge !== null);
  }

  /** @param {Cell} cell */
  showCursor(cell) {
    place(this.#cursor, cell);
    this.#reveal(cell);
  }

  /**
   * Where the pointer is, in cells and fractions of them.
   * @param {MouseEvent} event
   * @returns {Cell}
   */
  locate({ clientX, clientY }) {
    const { left, top } = this.#svg.getBoundingClientRect();
    const cells = (/** @type {number} */ pixels) => (pixels - MARGIN_PIXELS) / this.#cellPixels;
    return [cells(clientX - left) + 0.5, cells(clientY - top) + 0.5];
  }

  #drawGround() {
    const { size, walls, house, houseWalls, doorway } = this.#scene;
    const [width, height] = size.map((cells) => cells * CELL);
    const [columns, rows] = size.map((length) => Array.from({ length }, (_, n) => n + 1));
    const grid = [
      ...columns.map((x) => `M${x * CELL} 0v${height}`),
      ...rows.map((y) => `M0 ${y * CELL}h${width}`),
    ];
    const floor = house.map(([x, y]) => `M${x * CELL} ${y * CELL}h-${CELL}v-${CELL}h${CELL}z`);
    const barriers = [`M0 0h${width}v${height}H0z`, ...[...houseWalls, ...walls].map(edgePath)];
    // Long numbers do not fit side by side.
    const numbered = columns.filter((x) => x < 1000 || x % 2 === 1);
    this.#ground.replaceChildren(
      shape("rect", { class: "grass", width, height }),
      shape("path", { class: "floor", d: floor.join("") }),
      shape("path", { class: "grid", d: grid.join("") }),
      shape("path", { class: "walls", d: barriers.join("") }),
      ...numbered.map((x) => shape("text", { x: (x - 0.5) * CELL, y: "-1.3em" }, String(x))),
      ...rows.map((y) => shape("text", { x: "-1.4em", y: (y - 0.5) * CELL }, String(y))),
    );
    const turn = `rotate(${SIDES[doorway[1]].degrees})`;
    this.#door.setAttribute("transform", `translate(${units(middle(doorway))}) ${turn}`);
    this.#fit();
  }

  #fit() {
    const [columns, rows] = this.#scene.size;
    const room = Math.min(
      (this.box.offsetWidth - 2 * MARGIN_PIXELS) / columns,
      (this.box.offsetHeight - 2 * MARGIN_PIXELS) / rows,
    );
    const cell = Math.min(Math.max(Math.floor(room), SMALLEST_CELL_PIXELS), LARGEST_CELL_PIXELS);
    const [width, height] = [columns, rows].map((cells) => cells * cell + 2 * MARGIN_PIXELS);
    const view = [-MARGIN_PIXELS, -MARGIN_PIXELS, width, height].map((n) => (n * CELL) / cell);
    this.#cellPixels = cell;
    this.#svg.setAttribute("viewBox", view.join(" "));
    this.#svg.setAttribute("width", String(width));
    this.#svg.setAttribute("height", String(height));
    this.#svg.style.setProperty("--pixel", `${CELL / cell}px`);
  }

  /** @param {Cell} cell Brought into view, with room around it. */
  #reveal(cell) {
    const { scrollLeft, scrollTop, clientWidth, clientHeight } = this.box;
    const [x, y] = cell.map((n) => MARGIN_PIXELS + (n - 0.5) * this.#cellPixels);
    const room = 3 * SMALLEST_CELL_PIXELS;
    this.box.scrollTo(
      Math.min(Math.max(scrollLeft, x + room - clientWidth), x - room),
      Math.min(Math.max(scrollTop, y + room - clientHeight), y - room),
    );
  }
}
