// Makes the elements of a listing: its lines, or the drawings of its control-flow graphs.

import { make } from "./dom.js";
import { LINE_HEIGHT, TOP_PADDING, tint } from "./editor.js";

/** @import { Drawing, DrawnEdge, Listing, ListingLine } from "./types.js" */

/**
 * @typedef {object} Row
 * @property {HTMLElement} element
 * @property {number[]} sources Its source line, then those of the inlined calls that led there.
 * @property {number} top
 * @property {number | null} left Null if it starts at the edge.
 */

const ROWS_A_CHUNK = 100;
const NOTE_COLUMN = 50;
/** As in hood.css. */
const BLOCK_ROW_HEIGHT = 16;
/** How far along its edge a label stands. */
const LABEL_DISTANCE = 15;

/**
 * `middle` is how far from the left the entry blocks of the drawings are, one below the other.
 * @param {Pick<Listing, "lines" | "drawings">} listing
 * @param {number} zoom Of the drawings.
 */
export function render({ lines, drawings }, zoom) {
  const rows = lines.map((line, index) =>
    row(line, NOTE_COLUMN, TOP_PADDING + index * LINE_HEIGHT),
  );
  const elements = [];
  for (let start = 0; start < rows.length; start += ROWS_A_CHUNK) {
    const some = rows.slice(start, start + ROWS_A_CHUNK).map(({ element }) => element);
    const chunk = make("div", "chunk", ...some);
    chunk.style.height = `${some.length * LINE_HEIGHT}px`;
    elements.push(chunk);
  }

  const entries = drawings.map(({ blocks: [entry] }) =>
    entry ? zoom * (entry.corner[0] + entry.size[0] / 2) : 0,
  );
  const middle = Math.max(0, ...entries);
  let top = TOP_PADDING;
  for (const [index, drawing] of drawings.entries()) {
    const [title, drawn] = [row(drawing.title, 0, top), draw(drawing)];
    const [left, width, height] = [
      middle - entries[index],
      ...drawing.size.map((length) => zoom * length),
    ];
    const frame = make("div", "frame", drawn.element);
    Object.assign(frame.style, {
      marginLeft: `${left}px`,
      width: `${width}px`,
      height: `${height}px`,
    });
    drawn.element.style.scale = String(zoom);
    elements.push(title.element, frame);
    rows.push(title);
    for (const each of drawn.rows) {
      rows.push({
        ...each,
        top: top + LINE_HEIGHT + zoom * each.top,
        left: left + zoom * Number(each.left),
      });
    }
    top += LINE_HEIGHT + height;
  }
  return { elements, rows, middle };
}

/**
 * @param {ListingLine} line
 * @param {number} noteColumn
 * @param {number} top
 * @param {number | null} left
 * @returns {Row}
 */
function row({ kind, text, note, sources }, noteColumn, top, left = null) {
  const element = make("div", `row ${kind}`, note ? text.padEnd(noteColumn) : text);
  if (note) element.append(make("span", "comment", ` ; ${note}`));
  tint(element, sources[0] ?? null);
  return { element, sources, top, left };
}

/** @param {Drawing} drawing */
function draw({ size, blocks, edges }) {
  const rows = [];
  const [width, height] = size;
  const drawing = make("div", "drawing");
  Object.assign(drawing.style, { width: `${width}px`, height: `${height}px` });
  const picture = svg("svg", { width, height });
  picture.append(...edges.map(arrow));
  for (const { corner, size, lines, isCold, isLoopHeader, loopDepth } of blocks) {
    const [x, y] = corner;
    const own = lines.map((line, index) => row(line, 0, y + index * BLOCK_ROW_HEIGHT, x));
    rows.push(...own);
    const block = make("div", "basic-block", ...own.map(({ element }) => element));
    block.classList.toggle("cold", isCold);
    block.classList.toggle("in-loop", loopDepth > 0);
    block.classList.toggle("loop-header", isLoopHeader);
    if (isLoopHeader)
      block.append(make("span", "badge", loopDepth > 1 ? `loop, depth ${loopDepth}` : "loop"));
    const [left, above, across, down] = [...corner, ...size].map((length) => `${length}px`);
    Object.assign(block.style, { left, top: above, width: across, height: down });
    drawing.append(block);
  }
  drawing.append(picture);
  return { element: drawing, rows };
}

/** @param {DrawnEdge} edge */
function arrow({ points, label, isBackEdge }) {
  const [start, ...rest] = points;
  const [before, end] = points.slice(-2);
  const degrees = (Math.atan2(end[1] - before[1], end[0] - before[0]) * 180) / Math.PI;
  const curve = svg("path", { class: "curve", d: `M${start} C${rest.join(" ")}` });
  const head = { d: "M0,0 -8,-4 -8,4Z", transform: `translate(${end}) rotate(${degrees})` };
  const group = svg("g", { class: isBackEdge ? "back-edge" : "edge" });
  group.append(curve, svg("path", { class: "head", ...head }));
  if (label) {
    const { x, y } = curve.getPointAtLength(LABEL_DISTANCE);
    group.append(Object.assign(svg("text", { x, y }), { textContent: label }));
  }
  return group;
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number>} attributes
 */
function svg(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return element;
}
