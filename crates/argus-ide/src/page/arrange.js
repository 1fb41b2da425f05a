// Turns what the pointer and the keyboard do on the board into changes to the start.

import { SIDES, place } from "./drawing.js";

/** @import { Cell, Change, Edge, Pose, Scene, Side } from "./types.js" */
/** @import { Board } from "./board.js" */
/** @typedef {(start: Pose) => Change | null} Edit */

/**
 * @typedef {object} Hands
 * @property {() => Scene} scene
 * @property {(edit: Edit) => void} edit
 * @property {() => void} redraw
 */

/** How near to an edge, in cells, a click must be. */
const EDGE_REACH = 0.2;
/** A press that moves fewer pixels than this is a click. */
const DRAG_PIXELS = 5;
/** A piece that is dragged this near to the side of the board scrolls it. */
const SCROLL_REACH_PIXELS = 30;

/** @type {Record<string, Side | undefined>} */
const ARROWS = { ArrowUp: "north", ArrowRight: "east", ArrowDown: "south", ArrowLeft: "west" };
/** @type {Record<string, number | undefined>} */
const ZOOMS = { "+": 1, "=": 1, "-": -1 };

/** @type {(a: Cell | null, b: Cell | null) => boolean} */
const same = (a, b) => String(a) === String(b);

/** @type {(from: MouseEvent, to: MouseEvent) => boolean} */
const isDrag = (from, to) => Math.hypot(to.x - from.x, to.y - from.y) >= DRAG_PIXELS;

/**
 * Putting Argus where he already is turns him.
 * @type {(cell: Cell) => Edit}
 */
const putArgus = (cell) => (pose) => (same(pose.at, cell) ? { command: "turn" } : { argus: cell });

/**
 * Putting the bone at his feet when it is already there puts it in his mouth.
 * @type {(cell: Cell) => Edit}
 */
const putBone = (cell) => (pose) => ({
  bone: same(pose.at, cell) && same(pose.bone, cell) ? null : cell,
});

/**
 * @param {Board} board
 * @param {Hands} hands
 */
export function enableArranging(board, hands) {
  const { box, pieces } = board;

  /** @type {(point: Cell) => Cell} */
  const nearestCell = ([x, y]) => {
    const [width, height] = hands.scene().size;
    const within = (/** @type {number} */ n, /** @type {number} */ most) =>
      Math.min(Math.max(Math.round(n), 1), most);
    return [within(x, width), within(y, height)];
  };

  /** @param {MouseEvent} event */
  const isOnGround = ({ target }) =>
    target instanceof Element && target !== box && !target.closest("#argus, #bone");

  /** @type {(event: MouseEvent) => Edge | null} */
  const edgeAt = (event) => {
    if (!isOnGround(event)) return null;
    if (event.composedPath().includes(pieces.door)) return hands.scene().doorway;
    const point = board.locate(event);
    const cell = nearestCell(point);
    const [dx, dy] = [point[0] - cell[0], point[1] - cell[1]];
    if (Math.abs(Math.max(Math.abs(dx), Math.abs(dy)) - 0.5) > EDGE_REACH) return null;
    if (Math.abs(dx) > Math.abs(dy)) return [cell, dx > 0 ? "east" : "west"];
    return [cell, dy > 0 ? "south" : "north"];
  };

  // The cell that the keys act on. Until one has been picked, it is where Argus is.

  /** @type {Cell | null} */
  let cursor = null;
  /** @type {(cell: Cell | null, scrolls: boolean) => Cell} */
  const pick = (cell, scrolls) => {
    cursor = nearestCell(cell ?? hands.scene().pose.at);
    box.classList.add("keyed");
    board.showCursor(cursor, scrolls);
    return cursor;
  };
  box.addEventListener("focus", () => box.matches(":focus-visible") && pick(cursor, true));
  box.addEventListener("blur", () => box.classList.remove("keyed"));
  box.addEventListener("keydown", (event) => {
    const [side, zoom, letter] = [ARROWS[event.key], ZOOMS[event.key], event.key.toLowerCase()];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (zoom) return board.zoom(zoom);
    if (!side && letter !== "a" && letter !== "o") return;
    event.preventDefault();
    const cell = pick(cursor, true);
    if (!side) hands.edit((letter === "a" ? putArgus : putBone)(cell));
    else if (event.shiftKey) hands.edit(() => ({ edge: [cell, side] }));
    else pick([cell[0] + SIDES[side].dx, cell[1] + SIDES[side].dy], true);
  });

  // The ground: a click picks a cell or an edge, and a drag scrolls. A finger scrolls by itself.

  /** @type {{press: PointerEvent, left: number, top: number, hasMoved: boolean} | null} */
  let pan = null;
  box.addEventListener("pointerdown", (press) => {
    const [left, top] = [box.scrollLeft, box.scrollTop];
    const pans = press.button === 0 && press.pointerType !== "touch" && isOnGround(press);
    pan = pans ? { press, left, top, hasMoved: false } : null;
    box.classList.remove("keyed");
  });
  box.addEventListener("pointermove", (event) => {
    if (!pan || !event.buttons || !(pan.hasMoved || isDrag(pan.press, event))) {
      return board.hint(edgeAt(event));
    }
    pan.hasMoved = true;
    board.hint(null);
    box.setPointerCapture(event.pointerId);
    box.scrollTo(pan.left + pan.press.x - event.x, pan.top + pan.press.y - event.y);
  });
  box.addEventListener("pointerleave", () => board.hint(null));
  box.addEventListener("click", (event) => {
    if (pan?.hasMoved || !isOnGround(event)) return;
    const edge = edgeAt(event);
    pick(edge?.[0] ?? board.locate(event), false);
    if (!edge) return;
    box.classList.remove("keyed");
    hands.edit(() => ({ edge }));
  });

  /**
   * @param {SVGElement} piece
   * @param {Edit} click
   * @param {(cell: Cell) => Change} move
   */
  const makeDraggable = (piece, click, move) => {
    /** @type {{press: PointerEvent, latest: PointerEvent} | null} */
    let drag = null;
    // This runs at every paint, so that the board scrolls on while the pointer rests at its side.
    const follow = () => {
      if (!drag) return;
      const { left, right, top, bottom } = box.getBoundingClientRect();
      /** @type {(n: number, low: number, high: number) => number} */
      const past = (n, low, high) =>
        n - Math.min(Math.max(n, low + SCROLL_REACH_PIXELS), high - SCROLL_REACH_PIXELS);
      box.scrollBy(past(drag.latest.x, left, right) / 2, past(drag.latest.y, top, bottom) / 2);
      place(piece, board.locate(drag.latest));
      requestAnimationFrame(follow);
    };
    piece.addEventListener("pointerdown", (press) => {
      if (press.button !== 0) return;
      drag = { press, latest: press };
      piece.setPointerCapture(press.pointerId);
    });
    piece.addEventListener("pointermove", (event) => {
      if (!drag) return;
      drag.latest = event;
      if (piece.classList.contains("dragged") || !isDrag(drag.press, event)) return;
      piece.classList.add("dragged");
      follow();
    });
    piece.addEventListener("pointerup", (event) => {
      if (!drag) return;
      const cell = (cursor = nearestCell(board.locate(event)));
      hands.edit(piece.classList.contains("dragged") ? () => move(cell) : click);
    });
    piece.addEventListener("pointercancel", hands.redraw);
    piece.addEventListener("lostpointercapture", () => {
      drag = null;
      piece.classList.remove("dragged");
    });
  };
  // A click is about the piece, wherever a run has left it.
  /** @type {Edit} */
  const clickBone = (pose) => (same(pose.bone ?? pose.at, pose.at) ? putBone(pose.at)(pose) : null);
  makeDraggable(
    pieces.argus,
    () => ({ command: "turn" }),
    (argus) => ({ argus }),
  );
  makeDraggable(pieces.bone, clickBone, (bone) => ({ bone }));
}
