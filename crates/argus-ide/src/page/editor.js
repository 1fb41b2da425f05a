// A textarea over a coloured copy of its text. The browser does the editing, so undo, selection,
// input methods and screen readers work as they do anywhere.

import { byId, make, scrollToShow } from "./dom.js";

/** @import { Check, Range } from "./api.js" */

// As in editor.css.
export const LINE_HEIGHT = 20;
export const TOP_PADDING = 8;

const INDENT = "    ";

/**
 * Gives an element the tint of a source line, or none.
 * @param {HTMLElement} element
 * @param {number | null} line
 */
export function tint(element, line) {
  element.classList.toggle("tinted", line !== null);
  if (line !== null) element.style.setProperty("--line", String(line));
}

export class Editor {
  /** Called after every change to the text. */
  onChange = () => {};
  /** Called with the line that the mouse or the caret has moved to. */
  onPoint = (/** @type {number | null} */ _line) => {};

  #box = byId("editor");
  #input = byId("text", HTMLTextAreaElement);
  /** @type {{text: string, runs: string, element: HTMLElement}[]} */
  #lines = [];
  #tabLeaves = false;

  constructor() {
    const input = this.#input;
    input.addEventListener("input", () => {
      this.#update();
      this.reveal(this.#caretLine());
    });
    input.addEventListener("keydown", (event) => this.#key(event));
    input.addEventListener("blur", () => (this.#tabLeaves = false));
    input.addEventListener("scroll", () => input.scrollTo(0, 0));
    input.addEventListener("keyup", () => this.onPoint(this.#caretLine()));
    input.addEventListener("pointerleave", () => this.onPoint(null));
    input.addEventListener("pointermove", ({ offsetY }) => {
      const line = Math.floor((offsetY - TOP_PADDING) / LINE_HEIGHT) + 1;
      this.onPoint(line >= 1 && line <= this.#lines.length ? line : null);
    });
  }

  get text() {
    return this.#input.value.toWellFormed();
  }

  set text(text) {
    this.#input.value = text;
    this.#input.setSelectionRange(0, 0);
    this.#box.scrollTo(0, 0);
    this.#update();
  }

  /** @param {Range} range */
  select([start, end]) {
    this.#input.focus({ preventScroll: true });
    this.#input.setSelectionRange(start, end);
    this.reveal(this.#caretLine());
  }

  /**
   * @param {Range} range
   * @param {string} text
   */
  replace(range, text) {
    this.select(range);
    // No newer call keeps an edit in the browser's undo history.
    if (text || range[0] < range[1]) document.execCommand("insertText", false, text);
  }

  /** @param {number} line */
  reveal(line) {
    scrollToShow(this.#box, TOP_PADDING + (line - 1) * LINE_HEIGHT, LINE_HEIGHT);
  }

  /**
   * Lays one of the bands behind a line, or hides it.
   * @param {"current" | "pointed"} name
   * @param {number | null} line
   */
  mark(name, line, failed = false) {
    const band = byId(`${name}-line`);
    band.hidden = line === null;
    band.style.setProperty("--line", String(line));
    band.classList.toggle("failed", failed);
  }

  /** @param {Set<number | null>} lines */
  tintLines(lines) {
    this.#lines.forEach(({ element }, n) => tint(element, lines.has(n + 1) ? n + 1 : null));
  }

  /** @param {Check} check The server's view of the present text. */
  paint({ tokens, problems }) {
    const text = this.text;
    const classes = new Array(text.length).fill("");
    for (const [[start, end], name] of tokens) classes.fill(name, start, end);
    for (const { range, severity } of problems) {
      // Where something is missing there is nothing to underline, so mark what comes before.
      const isGap = !text.slice(...range).trim();
      const start = isGap ? Math.max(text.slice(0, range[0]).trimEnd().length - 1, 0) : range[0];
      for (let n = start; n < Math.max(range[1], start + 1); n++) classes[n] += ` ${severity}`;
    }

    let offset = 0;
    for (const line of this.#lines) {
      /** @type {[string, string][]} */
      const runs = [];
      for (let start = offset, end = start + 1; end <= offset + line.text.length; end++) {
        if (end < offset + line.text.length && classes[end] === classes[start]) continue;
        runs.push([classes[start], text.slice(start, end)]);
        start = end;
      }
      if (line.runs !== String(runs)) {
        line.runs = String(runs);
        const spans = new DocumentFragment();
        for (const [name, part] of runs) spans.append(name ? make("span", name, part) : part);
        line.element.replaceChildren(spans);
      }
      offset += line.text.length + 1;
    }
  }

  #caretLine() {
    return this.text.slice(0, this.#input.selectionEnd).split("\n").length;
  }

  /** Shows the new text at once. The lines that changed get their colours when the server answers. */
  #update() {
    const [texts, old] = [this.text.split("\n"), this.#lines];
    const most = Math.min(texts.length, old.length);
    let [head, tail] = [0, 0];
    while (head < most && old[head].text === texts[head]) head++;
    while (head + tail < most && old.at(-1 - tail)?.text === texts.at(-1 - tail)) tail++;

    const gone = old.slice(head, old.length - tail);
    const fresh = texts.slice(head, texts.length - tail).map((text) => {
      return { text, runs: "", element: make("div", "") };
    });
    const elements = new DocumentFragment();
    for (const { text, element } of fresh) {
      // The line being typed keeps the colours of its unchanged start, so that it does not flicker.
      let rest = text;
      for (const node of [...(gone[0]?.element.childNodes ?? [])]) {
        if (!rest.startsWith(node.textContent ?? "")) break;
        rest = rest.slice(node.textContent?.length);
        element.append(node);
      }
      element.append(rest);
      elements.append(element);
    }
    byId("lines").insertBefore(elements, old[old.length - tail]?.element ?? null);
    for (const { element } of gone) element.remove();
    this.#lines = [...old.slice(0, head), ...fresh, ...old.slice(old.length - tail)];

    if (texts.length !== old.length) {
      byId("numbers").textContent = texts.map((_, index) => index + 1).join("\n");
    }
    this.onChange();
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const { key, shiftKey } = event;
    if (event.ctrlKey || event.metaKey || event.isComposing || key === "Shift") return;
    const leaves = this.#tabLeaves;
    this.#tabLeaves = key === "Escape";

    const { value, selectionStart: start, selectionEnd: end } = this.#input;
    const lineStart = value.slice(0, start).lastIndexOf("\n") + 1;
    const before = value.slice(lineStart, start);
    if (key === "Enter") {
      const indent = before.slice(0, before.length - before.trimStart().length);
      this.replace([start, end], `\n${indent}${before.trimEnd().endsWith("{") ? INDENT : ""}`);
    } else if (key === "}" && !before.trim() && before.endsWith(INDENT)) {
      this.replace([start - INDENT.length, end], "}");
    } else if (key === "Tab" && !leaves && (shiftKey || start < end)) {
      const lines = value.slice(lineStart, end);
      const moved = shiftKey
        ? lines.replace(/^( {1,4}|\t)/gm, "")
        : lines.replace(/^(?=.)/gm, INDENT);
      this.replace([lineStart, end], moved);
      if (start < end) this.select([lineStart, lineStart + moved.length]);
    } else if (key === "Tab" && !leaves) {
      this.replace([start, end], INDENT);
    } else {
      return;
    }
    event.preventDefault();
  }
}
