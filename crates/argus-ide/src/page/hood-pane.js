// One stage of compilation, with the controls that choose it.

import { Refusal, ask, oneAtATime } from "./api.js";
import { make, prose, scrollToShow } from "./dom.js";
import { LINE_HEIGHT } from "./editor.js";
import { render } from "./hood-render.js";

/** @import { Draft, Listing, Stage } from "./types.js" */
/** @import { Row } from "./hood-render.js" */

const PROCESSORS = ["x86_64", "aarch64", "riscv64gc", "s390x"];

/**
 * Each stage's button, what it shows, and the options that make a difference to it.
 * @type {Record<Stage, [label: string, about: string, options: string]>}
 */
const STAGES = {
  tokens: ["Tokens", "the words and signs that the lexer finds", ""],
  ast: ["AST", "the tree that the parser builds", ""],
  clif: [
    "IR",
    "Cranelift IR as first written, with a function for each procedure",
    "guards target",
  ],
  passes: ["Passes", "what each pass changes in the IR", "optimise guards target"],
  "clif-opt": ["Optimised IR", "the IR after every pass", "guards target"],
  cfg: [
    "Graph",
    "basic blocks and the jumps between them, with loops in blue",
    "optimise guards details",
  ],
  regalloc: [
    "Registers",
    "where each field is as each instruction starts",
    "optimise guards target",
  ],
  asm: ["Assembly", "the machine code, with offsets in hexadecimal", "optimise guards target"],
};

/**
 * @param {string} name
 * @param {string} hint
 */
export function checkbox(name, hint) {
  const input = Object.assign(make("input", ""), { type: "checkbox" });
  return { input, label: Object.assign(make("label", "check", input, name), { title: hint }) };
}

export class Pane {
  /** Called when the user changes a setting. */
  onChange = () => {};
  /** Called when another listing, or none, is on show. */
  onShow = () => {};
  /** Called with the source line of the row that the user points at. */
  onPoint = (/** @type {number | null} */ _line) => {};

  element = make("section", "hood-pane");
  #draft;
  #buttons;
  #checks = {
    optimise: checkbox("Optimise", "Off is -O0"),
    guards: checkbox("Guards", "The step limit and the watch for endless loops"),
    details: checkbox("Details", "Every block, with its instructions"),
  };
  #targets = make("select", "", ...PROCESSORS.map((name) => new Option(name)));
  #targetLabel = make("label", "check", "Target", this.#targets);
  #zoom = Object.assign(make("input", ""), { type: "range", min: 20, max: 100, value: 100 });
  #zoomLabel = make("label", "check", "Zoom", this.#zoom);
  #passes = make("select", "");
  #note = make("p", "hood-note");
  #box = make("div", "listing");

  /** @type {Stage} */
  #stage = "ast";
  /** @type {string | null} Null leaves it to the compiler. */
  #target = null;
  /** @type {Listing | null} What is on show, if it matches the program and the settings. */
  #listing = null;
  /** @type {Row[]} */
  #rows = [];
  /** @type {{current: number | null, pointed: number | null}} */
  #marked = { current: null, pointed: null };
  /** The row that the arrow keys move on from. */
  #cursor = -1;

  /**
   * @param {string} name
   * @param {() => Draft} draft
   */
  constructor(name, draft) {
    this.#draft = draft;
    this.#buttons = Object.entries(STAGES).map(([stage, [label]]) => {
      const button = Object.assign(make("button", "small", label), { value: stage });
      button.addEventListener("click", () => {
        this.#stage = /** @type {Stage} */ (stage);
        this.#box.scrollTo(0, 0);
        this.#change();
      });
      return button;
    });
    const checks = Object.values(this.#checks);
    for (const { input } of checks) input.addEventListener("change", () => this.#change());
    this.#targets.addEventListener("change", () => {
      this.#target = this.#targets.value;
      this.#change();
    });
    this.#zoom.addEventListener("input", () => this.#listing && this.#show(this.#listing, true));
    this.#passes.ariaLabel = "Go to pass";
    this.#passes.addEventListener("change", () => (this.#box.scrollTop = +this.#passes.value));

    const stages = make("div", "hood-stages", ...this.#buttons);
    const options = [
      ...checks.map(({ label }) => label),
      this.#targetLabel,
      this.#zoomLabel,
      this.#passes,
    ];
    Object.assign(stages, { role: "group", ariaLabel: "Stage" });
    Object.assign(this.#box, { role: "group", ariaLabel: "Lines", tabIndex: 0 });
    this.#note.role = "status";
    this.element.ariaLabel = name;
    this.element.append(stages, make("div", "hood-options", ...options), this.#note, this.#box);
    this.#listenForPointing();
  }

  /** The stage, and then a word for each option that is not as it starts out. */
  get settings() {
    const { optimise, guards, details } = this.#checks;
    const words = [
      this.#stage,
      this.#target,
      !optimise.input.checked && "O0",
      !guards.input.checked && "no-guards",
      details.input.checked && "details",
    ];
    return words.filter(Boolean).join(" ");
  }

  set settings(text) {
    const words = text.split(" ");
    this.#stage = Object.hasOwn(STAGES, words[0]) ? /** @type {Stage} */ (words[0]) : "ast";
    this.#target = PROCESSORS.find((name) => words.includes(name)) ?? null;
    this.#checks.optimise.input.checked = !words.includes("O0");
    this.#checks.guards.input.checked = !words.includes("no-guards");
    this.#checks.details.input.checked = words.includes("details");
    this.#showSettings();
  }

  get sourceLines() {
    return this.#rows.flatMap((row) => row.sources);
  }

  refresh = oneAtATime(async () => {
    const { optimise, guards, details } = this.#checks;
    const [stage, settings] = [this.#stage, this.settings];
    try {
      const listing = await ask("listing", {
        program: this.#draft(),
        stage,
        target: this.#target && `${this.#target}-unknown-linux-gnu`,
        plain: !optimise.input.checked,
        guards: guards.input.checked,
        details: details.input.checked,
      });
      // The settings have changed since, and another request follows.
      if (settings !== this.settings) return;
      this.#targets.value = listing.target.split("-")[0];
      this.#show(listing, this.#rows.length === 0);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      // While the user types, the last good listing stays, dimmed and no longer tied to the source.
      this.#listing = null;
      for (const row of this.#rows) {
        row.sources = [];
        row.element.classList.remove("current", "pointed");
      }
      this.#note.replaceChildren(...prose(error.message));
      this.#box.classList.add("stale");
      this.onShow();
    }
  });

  /**
   * Lights the rows that come from a source line, and says whether that is a change.
   * @param {"current" | "pointed"} name
   * @param {number | null} line
   */
  mark(name, line) {
    if (line === this.#marked[name]) return false;
    this.#marked[name] = line;
    this.#light(name);
    return true;
  }

  /** @param {number | null} line Scrolled to, unless some of what it became is already in view. */
  reveal(line) {
    const rows = this.#rows.filter((row) => line !== null && row.sources.includes(line));
    const { scrollTop, scrollLeft, clientHeight, clientWidth } = this.#box;
    const isInView = (/** @type {Row} */ { top, left }) =>
      top >= scrollTop &&
      top + 2 * LINE_HEIGHT <= scrollTop + clientHeight &&
      (left === null || (left >= scrollLeft && left + 100 <= scrollLeft + clientWidth));
    if (rows.length === 0 || rows.some(isInView)) return;
    // The nearest, so that a long listing, such as that of the passes, stays at its place.
    const distance = (/** @type {Row} */ row) => Math.abs(row.top - scrollTop - clientHeight / 2);
    const { top, left } = rows.reduce((best, row) => (distance(row) < distance(best) ? row : best));
    this.#box.scrollTo(left === null ? scrollLeft : left - clientWidth / 4, top - clientHeight / 3);
  }

  #change() {
    this.#showSettings();
    this.onChange();
    this.refresh();
  }

  /** What was listed for other settings goes at once, so that it is never taken for these. */
  #showSettings() {
    const options = STAGES[this.#stage][2];
    for (const button of this.#buttons) button.ariaPressed = String(button.value === this.#stage);
    for (const [name, { label }] of Object.entries(this.#checks))
      label.hidden = !options.includes(name);
    this.#targetLabel.hidden = !options.includes("target");
    this.#zoomLabel.hidden = this.#stage !== "cfg";
    this.#show(null, true);
  }

  /**
   * @param {Listing | null} listing
   * @param {boolean} centres Whether to scroll across to the entry blocks of its drawings.
   */
  #show(listing, centres) {
    const zoom = this.#zoom.valueAsNumber / 100;
    const { elements, rows, middle } = render(listing ?? { lines: [], drawings: [] }, zoom);
    const note = listing
      ? `${STAGES[this.#stage][1]}. Point at a line on either side.`
      : "working…";
    this.#listing = listing;
    this.#box.replaceChildren(...elements);
    if (centres) this.#box.scrollLeft = middle - this.#box.clientWidth / 2;
    this.#box.classList.remove("stale");
    this.#note.replaceChildren(...prose(note));
    [this.#rows, this.#cursor] = [rows, -1];
    const passes = rows.filter((row) => row.element.classList.contains("pass"));
    this.#passes.replaceChildren(
      ...passes.map(({ element, top }) => new Option(element.textContent.slice(3), String(top))),
    );
    this.#passes.hidden = passes.length === 0;
    this.#light("current");
    this.#light("pointed");
    this.reveal(this.#marked.current);
    this.onShow();
  }

  /** @param {"current" | "pointed"} name */
  #light(name) {
    const line = this.#marked[name];
    for (const { element, sources } of this.#rows) {
      element.classList.toggle(name, line !== null && sources.includes(line));
    }
  }

  #listenForPointing() {
    const box = this.#box;
    /** @type {[number, number] | null} Where the mouse is, while it is over the listing. */
    let mouse = null;
    const pointAt = (/** @type {[number, number]} */ place) => {
      const element = document.elementFromPoint(...place)?.closest(".row");
      this.#pointAtRow(this.#rows.findIndex((row) => row.element === element));
    };
    for (const type of /** @type {const} */ (["pointermove", "pointerdown"])) {
      box.addEventListener(type, ({ clientX, clientY, pointerType }) => {
        mouse = pointerType === "touch" ? null : [clientX, clientY];
        pointAt([clientX, clientY]);
      });
    }
    // A finger leaves as soon as it lifts, and what it touched should stay lit.
    box.addEventListener("pointerleave", ({ pointerType }) => {
      mouse = null;
      if (pointerType !== "touch") this.onPoint(null);
    });
    box.addEventListener("scroll", () => mouse && pointAt(mouse));
    box.addEventListener("keydown", (event) => {
      mouse = null;
      this.#key(event);
    });
  }

  /** @param {number} index */
  #pointAtRow(index) {
    this.#cursor = index;
    this.onPoint(this.#rows[index]?.sources[0] ?? null);
  }

  /** @param {KeyboardEvent} event The arrows go to the next stretch that comes from another line. */
  #key(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const skipped = [undefined, this.#marked.pointed];
    let index = this.#cursor + step;
    while (this.#rows[index] && skipped.includes(this.#rows[index].sources[0])) index += step;
    if (!this.#rows[index]) return;
    this.#pointAtRow(index);
    scrollToShow(this.#box, this.#rows[index].top, 5 * LINE_HEIGHT);
  }
}
