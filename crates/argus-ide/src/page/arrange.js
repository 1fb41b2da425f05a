// Turns what the pointer and the keyboard do on the board into changes to the world.

import { SIDES, middle, place } from "./board.js";

/** @import { Cell, Change, Edge, Pose, Scene, Side } from "./api.js" */
/** @import { Board } from "./board.js" */

/**
 * @typedef {object} Hands
 * @property {() => Scene} scene
 * @property {(change: (pose: Pose) => Change) => void} arrange Moves Argus, the bone or the door.
 * @property {(change: Change) => void} build Changes the walls.
 * @property {() => void} redraw
 */

/** How near to an edge, in cells, a click must be. */
const EDGE_REACH = 0.2;
/** A press that moves fewer pixels than this is a click. */
const DRAG_PIXELS = 5;

/** @type {Record<string, Side | undefined>} */
const ARROWS = { ArrowUp: "north", ArrowRight: "east", ArrowDown: "south", ArrowLeft: "west" };

/** @type {(a: Cell | null, b: Cell | null) => boolean} */
const same = (a, b) => String(a) === String(b);

/**
 * Putting Argus where he already is turns him.
 * @type {(cell: Cell) => (pose: Pose) => Change}
 */
const putArgus = (cell) => (pose) => (same(pose.at, cell) ? { command: "turn" } : { argus: cell });

/**
 * Putting the bone at his feet when it is already there puts it in his mouth.
 * @type {(cell: Cell) => (pose: Pose) => Change}
 */
const putBone = (cell) => (pose) => ({
  bone: same(pose.at, cell) && same(pose.bone, cell) ? null : cell,
});

/**
 * @param {Board} board
 * @param {Hands} hands
 */
export function enableArranging(board, hands) {
  const { box } = board;

  /** @type {(point: Cell) => Cell} */
  const nearestCell = ([x, y]) => {
    const [width, height] = hands.scene().size;
    const within = (/** @type {number} */ n, /** @type {number} */ most) =>
      Math.min(Math.max(Math.round(n), 1), most);
    return [within(x, width), within(y, height)];
  };

  /** @param {Edge} edge */
  const toggle = (edge) => {
    if (same(middle(edge), middle(hands.scene().doorway))) hands.arrange(() => ({ edge }));
    else hands.build({ edge });
  };

  /** @type {(event: MouseEvent) => Edge | null} */
  const edgeAt = (event) => {
    const target = event.target instanceof Element ? event.target : box;
    if (target === box || target.closest("#argus, #bone")) return null;
    if (target.closest("#door")) return hands.scene().doorway;
    const point = board.locate(event);
    const cell = nearestCell(point);
    const [dx, dy] = [point[0] - cell[0], point[1] - cell[1]];
    if (Math.abs(Math.max(Math.abs(dx), Math.abs(dy)) - 0.5) > EDGE_REACH) return null;
    if (Math.abs(dx) > Math.abs(dy)) return [cell, dx > 0 ? "east" : "west"];
    return [cell, dy > 0 ? "south" : "north"];
  };

  box.addEventListener("pointermove", (event) => board.hint(edgeAt(event)));
  box.addEventListener("pointerleave", () => board.hint(null));
  box.addEventListener("click", (event) => {
    const edge = edgeAt(event);
    if (edge) toggle(edge);
  });

  /**
   * @param {SVGElement} piece
   * @param {(cell: Cell) => (pose: Pose) => Change} put
   * @param {(cell: Cell) => Change} move
   */
  const makeDraggable = (piece, put, move) => {
    /** @type {PointerEvent | null} */
    let press = null;
    piece.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      press = event;
      piece.setPointerCapture(event.pointerId);
    });
    piece.addEventListener("pointermove", (event) => {
      if (!press) return;
      if (Math.hypot(event.x - press.x, event.y - press.y) >= DRAG_PIXELS) {
        piece.classList.add("dragged");
      }
      if (piece.classList.contains("dragged")) place(piece, board.locate(event));
    });
    piece.addEventListener("pointerup", (event) => {
      if (!press) return;
      const cell = nearestCell(board.locate(event));
      hands.arrange(piece.classList.contains("dragged") ? () => move(cell) : put(cell));
    });
    piece.addEventListener("pointercancel", hands.redraw);
    piece.addEventListener("lostpointercapture", () => {
      press = null;
      piece.classList.remove("dragged");
    });
  };
  makeDraggable(board.argus, putArgus, (argus) => ({ argus }));
  makeDraggable(board.bone, putBone, (bone) => ({ bone }));

  /** @type {Cell} */
  let cursor = [1, 1];
  const showCursor = ([dx, dy] = [0, 0]) => {
    cursor = nearestCell([cursor[0] + dx, cursor[1] + dy]);
    box.classList.add("keyed");
    board.showCursor(cursor);
  };
  box.addEventListener("focus", () => box.matches(":focus-visible") && showCursor());
  for (const type of ["blur", "pointerdown"]) {
    box.addEventListener(type, () => box.classList.remove("keyed"));
  }
  box.addEventListener("keydown", (event) => {
    const [side, letter] = [ARROWS[event.key], event.key.toLowerCase()];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (!side && letter !== "a" && letter !== "o") return;
    event.preventDefault();
    showCursor(side && !event.shiftKey ? [SIDES[side].dx, SIDES[side].dy] : [0, 0]);
    if (!side) hands.arrange((letter === "a" ? putArgus : putBone)(cursor));
    else if (event.shiftKey) toggle([cursor, side]);
  });
}
