// A world as SVG, at any size.

/** @import { Cell, Edge, Pose, Scene, Side } from "./types.js" */

/** The width of a cell in the drawing's units. */
export const CELL = 100;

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
export function edgePath(edge) {
  const [x, y] = units(middle(edge));
  return SIDES[edge[1]].dx ? `M${x} ${y - CELL / 2}v${CELL}` : `M${x - CELL / 2} ${y}h${CELL}`;
}

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
export function shape(tag, attributes, ...children) {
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

/** @param {Scene} scene Its grass, house and walls. */
export function ground({ size, walls, house, houseWalls }) {
  const [width, height] = size.map((cells) => cells * CELL);
  const grid = [
    ...Array.from({ length: size[0] }, (_, x) => `M${x * CELL} 0v${height}`),
    ...Array.from({ length: size[1] }, (_, y) => `M0 ${y * CELL}h${width}`),
  ];
  const floor = house.map(([x, y]) => `M${x * CELL} ${y * CELL}h-${CELL}v-${CELL}h${CELL}z`);
  const barriers = [`M0 0h${width}v${height}H0z`, ...[...houseWalls, ...walls].map(edgePath)];
  return [
    shape("rect", { class: "grass", width, height }),
    shape("path", { class: "floor", d: floor.join("") }),
    shape("path", { class: "grid", d: grid.join("") }),
    shape("path", { class: "walls", d: barriers.join("") }),
  ];
}

/** The things that move. */
export class Pieces {
  #eye = shape("circle", { cx: -1, r: 3.6 });
  #body = shape("g", {}, shape("path", { d: "M0 0 24-24a34 34 0 1 0 0 48z" }), this.#eye);
  #oval = shape("ellipse", { rx: 17, ry: 10 });
  argus = shape("g", { class: "argus" }, this.#body);
  bone = shape("g", { class: "bone" }, this.#oval);
  door = shape("g", { class: "door" }, leaf(1), leaf(-1));
  /** Never wrapped, so that a turn from north to east goes the short way. */
  #degrees = 0;

  /**
   * @param {Edge} doorway
   * @param {Pose} pose
   */
  show(doorway, { at, facing, bone, door }) {
    const { dx, dy, degrees } = SIDES[facing];
    this.#degrees = degrees + 360 * Math.round((this.#degrees - degrees) / 360);
    this.#body.style.rotate = `${this.#degrees}deg`;
    this.#eye.setAttribute("cy", facing === "west" ? "19" : "-19");
    place(this.argus, at);

    // A bone that is held is in his mouth, and one at his feet lies clear of him.
    if (!bone) place(this.bone, [at[0] + dx * 0.25, at[1] + dy * 0.25]);
    else if (String(bone) === String(at)) place(this.bone, [at[0] + 0.27, at[1] + 0.33]);
    else place(this.bone, bone);
    this.#oval.style.rotate = !bone && dy ? "90deg" : "0deg";

    const turn = `rotate(${SIDES[doorway[1]].degrees})`;
    this.door.setAttribute("transform", `translate(${units(middle(doorway))}) ${turn}`);
    this.door.classList.toggle("open", door === "open");
  }
}

/**
 * A still picture, which CSS gives its size.
 * @param {Scene} scene
 * @param {number} pixels About how wide it will be, for the weight of its lines.
 */
export function picture(scene, pixels) {
  const [pieces, [width, height]] = [new Pieces(), scene.size.map((cells) => cells * CELL + 20)];
  pieces.show(scene.doorway, scene.pose);
  const attributes = { class: "picture", viewBox: `-10 -10 ${width} ${height}`, role: "img" };
  const svg = shape("svg", attributes, ...ground(scene), pieces.door, pieces.argus, pieces.bone);
  svg.ariaLabel = scene.pose.description;
  svg.style.setProperty("--pixel", `${Math.max(width, height) / pixels / 2}px`);
  return svg;
}
