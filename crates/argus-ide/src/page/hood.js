// Under the hood: a stage of compilation beside the source, with each line tied to what it became.

import { Refusal, ask, oneAtATime } from "./api.js";
import { byId, make, prose, scrollToShow } from "./dom.js";
import { LINE_HEIGHT, TOP_PADDING, tint } from "./editor.js";

/** @import { Draft, ListingLine } from "./types.js" */
/** @import { Editor } from "./editor.js" */

const ROWS_A_CHUNK = 100;
const NOTE_COLUMN = 50;

/** @type {Record<string, string>} */
const ABOUT = {
  ast: "the tree that the parser builds",
  clif: "Cranelift IR as first written, with a function for each procedure",
  "clif-opt": "the IR after inlining and optimisation",
  asm: "the machine code for the optimised IR",
};

export class Hood {
  /** Called when the settings change. */
  onChange = () => {};

  #editor;
  #draft;
  #box = Object.assign(make("div", ""), { id: "listing", tabIndex: 0, ariaLabel: "Listing" });
  #target = make("select", "");
  #guards = Object.assign(make("input", ""), { type: "checkbox", checked: true });
  #stages = Object.entries({
    ast: "AST",
    clif: "IR",
    "clif-opt": "Optimised IR",
    asm: "Assembly",
  }).map(([value, label]) => Object.assign(make("button", "", label), { value }));
  #stage = "ast";
  /** @type {{line: number | null, element: HTMLElement}[]} */
  #rows = [];
  /** @type {{current: number | null, pointed: number | null}} */
  #marked = { current: null, pointed: null };
  /** The row that the arrow keys move on from. */
  #cursor = -1;

  /**
   * @param {Editor} editor
   * @param {() => Draft} draft
   */
  constructor(editor, draft) {
    this.#editor = editor;
    this.#draft = draft;
    for (const name of ["x86_64", "aarch64", "riscv64gc", "s390x"]) {
      this.#target.append(new Option(name, `${name}-unknown-linux-gnu`));
    }
    const settings = [
      make("label", "check", this.#guards, "Guards"),
      make("label", "check", "Target", this.#target),
    ];
    byId("hood-panel").append(
      make("header", "", make("div", "segments", ...this.#stages), ...settings),
      Object.assign(make("p", ""), { id: "listing-note" }),
      this.#box,
    );
    this.#target.addEventListener("change", this.refresh);
    this.#guards.addEventListener("change", this.refresh);
    for (const button of this.#stages) {
      button.addEventListener("click", () => {
        this.settings = button.value;
        this.onChange();
        this.#box.scrollTo(0, 0);
        this.refresh();
      });
    }

    editor.onPoint = (line) => {
      if (!this.#isOpen || line === this.#marked.pointed) return;
      this.#point(line);
      this.#revealLine(line);
    };
    this.#box.addEventListener("pointerleave", () => this.#point(null));
    this.#box.addEventListener("pointermove", ({ clientY }) => {
      const y = clientY - this.#box.getBoundingClientRect().top + this.#box.scrollTop;
      this.#pointAtRow(Math.floor((y - TOP_PADDING) / LINE_HEIGHT));
    });
    this.#box.addEventListener("keydown", (event) => this.#key(event));
  }

  get settings() {
    return this.#stage;
  }

  set settings(stage) {
    this.#stage = Object.hasOwn(ABOUT, stage) ? stage : "ast";
    for (const button of this.#stages) button.ariaPressed = String(button.value === this.#stage);
  }

  get #isOpen() {
    return !byId("hood-panel").hidden;
  }

  /** Brings the listing up to date, if it is on show. */
  refresh = oneAtATime(async () => {
    this.#point(null);
    if (!this.#isOpen) return this.#editor.tintLines(new Set());
    const [stage, target, guards] = [this.#stage, this.#target.value, this.#guards.checked];
    this.#target.disabled = this.#guards.disabled = stage === "ast";
    const note = byId("listing-note");
    try {
      this.#show((await ask("listing", { program: this.#draft(), stage, target, guards })).lines);
      note.replaceChildren(...prose(`${ABOUT[stage]}. Point at a line on either side.`));
      this.#box.classList.remove("stale");
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      // The last good listing stays, dimmed, but its lines no longer match the source.
      for (const row of this.#rows) row.line = null;
      this.#editor.tintLines(new Set());
      note.replaceChildren(...prose(error.message));
      this.#box.classList.add("stale");
    }
  });

  /** @param {{line: number | null, outcome: string, words: string}} moment Of a run. */
  follow({ line }) {
    if (line === this.#marked.current) return;
    this.#mark("current", line);
    if (this.#isOpen) this.#revealLine(line);
  }

  /** @param {ListingLine[]} lines */
  #show(lines) {
    this.#rows = lines.map(({ kind, text, note, source_line: line }) => {
      const element = make("div", kind, note ? text.padEnd(NOTE_COLUMN) : text);
      if (note) element.append(make("span", "comment", ` ; ${note}`));
      tint(element, line);
      return { line, element };
    });
    const chunks = [];
    for (let start = 0; start < lines.length; start += ROWS_A_CHUNK) {
      const rows = this.#rows.slice(start, start + ROWS_A_CHUNK).map(({ element }) => element);
      const chunk = make("div", "chunk", ...rows);
      chunk.style.height = `${rows.length * LINE_HEIGHT}px`;
      chunks.push(chunk);
    }
    this.#box.replaceChildren(...chunks);
    this.#cursor = -1;
    this.#editor.tintLines(new Set(this.#rows.map(({ line }) => line)));
    this.#mark("current", this.#marked.current);
    this.#mark("pointed", this.#marked.pointed);
  }

  /**
   * @param {"current" | "pointed"} name
   * @param {number | null} line
   */
  #mark(name, line) {
    const before = this.#marked[name];
    this.#marked[name] = line;
    for (const row of this.#rows) {
      if (row.line === null) continue;
      if (row.line === line) row.element.classList.add(name);
      else if (row.line === before) row.element.classList.remove(name);
    }
  }

  /** @param {number | null} line */
  #point(line) {
    this.#mark("pointed", line);
    this.#editor.mark("pointed", line);
  }

  /** @param {number} index */
  #pointAtRow(index) {
    const line = this.#rows[index]?.line ?? null;
    this.#cursor = index;
    if (line === this.#marked.pointed) return;
    this.#point(line);
    if (line !== null) this.#editor.reveal(line);
  }

  /** @param {number | null} line Scrolled to, unless some of what it became is already in view. */
  #revealLine(line) {
    if (line === null) return;
    const { scrollTop, clientHeight } = this.#box;
    const tops = this.#rows.flatMap((row, index) =>
      row.line === line ? [index * LINE_HEIGHT] : [],
    );
    const isInView = (/** @type {number} */ top) =>
      top >= scrollTop && top + 2 * LINE_HEIGHT <= scrollTop + clientHeight;
    if (tops.length && !tops.some(isInView)) this.#box.scrollTop = tops[0] - clientHeight / 3;
  }

  /** @param {KeyboardEvent} event The arrows go to the next stretch that comes from another line. */
  #key(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    let index = Math.min(this.#cursor, this.#rows.length) + step;
    while ([null, this.#marked.pointed].includes(this.#rows[index]?.line)) index += step;
    if (!this.#rows[index]) return;
    this.#pointAtRow(index);
    scrollToShow(this.#box, TOP_PADDING + index * LINE_HEIGHT, 5 * LINE_HEIGHT);
  }
}
