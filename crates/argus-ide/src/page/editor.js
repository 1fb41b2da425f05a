// A textarea over a coloured copy of its text. The browser does the editing, so selection, input
// methods and screen readers work as they do anywhere.

import { byId, make, scrollToShow } from "./dom.js";

/** @import { Check } from "./types.js" */
/** @typedef {[start: number, end: number]} Range */

// As in editor.css.
export const LINE_HEIGHT = 20;
export const TOP_PADDING = 8;

const INDENT = "    ";
/** An edit that changes more characters than this is more than a keystroke. */
const KEYSTROKE_CHARACTERS = 40;
const CARET_MARGIN_PIXELS = 40;

/**
 * Gives an element the tint of a source line, or none.
 * @param {HTMLElement} element
 * @param {number | null} line
 */
export function tint(element, line) {
  element.classList.toggle("tinted", line !== null);
  if (line !== null) element.style.setProperty("--line", String(line));
}

/**
 * How much two sequences share at their starts, and then how much at their ends.
 * @param {ArrayLike<string>} a
 * @param {ArrayLike<string>} b
 */
function shared(a, b) {
  const most = Math.min(a.length, b.length);
  let [head, tail] = [0, 0];
  while (head < most && a[head] === b[head]) head++;
  while (head + tail < most && a[a.length - 1 - tail] === b[b.length - 1 - tail]) tail++;
  return [head, tail];
}

export class Editor {
  /** Called after the user has changed the text. */
  onEdit = (/** @type {boolean} */ _isKeystroke) => {};
  /** Called in place of the browser's own undo, which cannot take back a Load. */
  onUndo = (/** @type {"undo" | "redo"} */ _direction) => {};
  /** Called with the line that the mouse or the caret has moved to. */
  onPoint = (/** @type {number | null} */ _line) => {};

  #box = byId("editor");
  #input = byId("text", HTMLTextAreaElement);
  /** @type {{text: string, runs: string, element: HTMLElement}[]} */
  #lines = [];
  /** The text that `#lines` shows. */
  #shown = "";
  #tabLeaves = false;
  /** @type {number | null} How far down the window the mouse is, while it is over the text. */
  #mouseY = null;

  constructor() {
    const input = this.#input;
    input.addEventListener("input", () => this.#edited(true));
    input.addEventListener("beforeinput", (event) => {
      if (!event.inputType.startsWith("history")) return;
      event.preventDefault();
      this.onUndo(event.inputType === "historyUndo" ? "undo" : "redo");
    });
    input.addEventListener("keydown", (event) => this.#key(event));
    input.addEventListener("blur", () => (this.#tabLeaves = false));
    input.addEventListener("scroll", () => input.scrollTo(0, 0));
    input.addEventListener("keyup", () => this.onPoint(this.#caretLine()));
    input.addEventListener("pointerdown", ({ clientY }) => this.#pointAt(clientY));
    input.addEventListener("pointermove", ({ clientY, pointerType }) => {
      if (pointerType !== "touch") this.#pointAt((this.#mouseY = clientY));
    });
    input.addEventListener("pointerleave", ({ pointerType }) => {
      this.#mouseY = null;
      if (pointerType !== "touch") this.onPoint(null);
    });
    this.#box.addEventListener("scroll", () => {
      if (this.#mouseY !== null) this.#pointAt(this.#mouseY);
    });
  }

  get text() {
    return this.#input.value.toWellFormed();
  }

  /** This leaves the caret where the new text stops differing from the old. */
  set text(text) {
    if (text === this.#shown && this.#lines.length) return;
    this.#input.value = text;
    const caret = this.text.length - shared(this.#shown, this.text)[1];
    this.#input.setSelectionRange(caret, caret);
    this.#update();
  }

  /** Goes to the start of the text. */
  rewind() {
    this.#input.setSelectionRange(0, 0);
    this.#box.scrollTo(0, 0);
  }

  /** @param {Range} range */
  select([start, end]) {
    this.#input.focus({ preventScroll: true });
    this.#input.setSelectionRange(start, end);
    this.revealCaret();
  }

  /**
   * @param {Range} range
   * @param {string} text
   */
  replace([start, end], text, isKeystroke = false) {
    this.#input.focus({ preventScroll: true });
    this.#input.setRangeText(text, start, end, "end");
    this.#edited(isKeystroke);
  }

  /** @param {number} line */
  reveal(line) {
    scrollToShow(this.#box, TOP_PADDING + (line - 1) * LINE_HEIGHT, LINE_HEIGHT);
  }

  revealCaret() {
    const [box, line] = [this.#box, this.#caretLine()];
    this.reveal(line);

    // The coloured copy can be measured, and the textarea cannot.
    const range = new window.Range();
    const { element } = this.#lines[line - 1];
    const nodes = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    range.setStart(element, 0);
    let rest = this.#caret - this.#lineStart(this.#caret);
    for (let node; rest > 0 && (node = nodes.nextNode());) {
      const length = Math.min(rest, node.textContent?.length ?? 0);
      range.setEnd(node, length);
      rest -= length;
    }
    const x = range.getBoundingClientRect().width;
    const room = box.clientWidth - byId("numbers").offsetWidth - CARET_MARGIN_PIXELS;
    // Where the caret can be seen from the left edge, the starts of the lines matter more.
    const left = Math.min(Math.max(box.scrollLeft, x - room), x - CARET_MARGIN_PIXELS);
    box.scrollLeft = x < room ? 0 : left;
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

  /** @param {Check} check Of the present text. */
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

  /** The end of the selection that moves. */
  get #caret() {
    const { selectionDirection, selectionStart, selectionEnd } = this.#input;
    return selectionDirection === "backward" ? selectionStart : selectionEnd;
  }

  #caretLine() {
    return this.#shown.slice(0, this.#caret).split("\n").length;
  }

  /** @param {number} index */
  #lineStart(index) {
    return this.#shown.slice(0, index).lastIndexOf("\n") + 1;
  }

  /** @param {number} clientY */
  #pointAt(clientY) {
    const y = clientY - this.#input.getBoundingClientRect().top;
    const line = Math.floor((y - TOP_PADDING) / LINE_HEIGHT) + 1;
    this.onPoint(line >= 1 && line <= this.#lines.length ? line : null);
  }

  /** @param {boolean} isTyped */
  #edited(isTyped) {
    const [before, after] = [this.#shown, this.text];
    if (before === after) return;
    const [head, tail] = shared(before, after);
    const changed = Math.max(before.length, after.length) - head - tail;
    this.#update();
    this.revealCaret();
    this.onEdit(isTyped && changed <= KEYSTROKE_CHARACTERS);
  }

  /** Shows the new text at once. The lines that changed get their colours from the next check. */
  #update() {
    this.#shown = this.text;
    const [texts, old] = [this.#shown.split("\n"), this.#lines];
    const [head, tail] = shared(
      old.map(({ text }) => text),
      texts,
    );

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
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const { key, shiftKey } = event;
    if (event.ctrlKey || event.metaKey || event.isComposing || key === "Shift") return;
    const leaves = this.#tabLeaves;
    this.#tabLeaves = key === "Escape";

    const { value, selectionStart: start, selectionEnd: end } = this.#input;
    const lineStart = this.#lineStart(start);
    const before = value.slice(lineStart, start);
    if (key === "Enter") {
      this.#breakLine(before);
    } else if (key === "}" && !before.trim() && before.endsWith(INDENT)) {
      this.replace([start - INDENT.length, end], "}", true);
    } else if (key === "Tab" && !leaves && (shiftKey || start < end)) {
      const lines = value.slice(lineStart, end);
      const moved = shiftKey
        ? lines.replace(/^( {1,4}|\t)/gm, "")
        : lines.replace(/^(?=.)/gm, INDENT);
      this.replace([lineStart, end], moved);
      if (start < end) this.select([lineStart, lineStart + moved.length]);
    } else if (key === "Tab" && !leaves) {
      this.replace([start, end], INDENT, true);
    } else if (key === "PageDown" || key === "PageUp") {
      this.#turnPage(key === "PageDown" ? 1 : -1, shiftKey);
    } else {
      // The browser moves the caret after this, and does not know that the numbers hide text.
      if (/^(Arrow|Home|End)/.test(key)) requestAnimationFrame(() => this.revealCaret());
      return;
    }
    event.preventDefault();
  }

  /** @param {string} before The line up to the caret. */
  #breakLine(before) {
    const { value, selectionStart: start, selectionEnd: end } = this.#input;
    const indent = `\n${before.slice(0, before.length - before.trimStart().length)}`;
    const opens = before.trimEnd().endsWith("{");
    const inner = opens ? indent + INDENT : indent;
    const gap = opens ? /^[ \t]*(?=\})/.exec(value.slice(end))?.[0] : undefined;
    if (gap === undefined) return this.replace([start, end], inner, true);
    this.replace([start, end + gap.length], inner + indent, true);
    this.select([start + inner.length, start + inner.length]);
  }

  /**
   * The textarea is as tall as its text, so the browser does not know how long a page is.
   * @param {1 | -1} direction
   * @param {boolean} selects
   */
  #turnPage(direction, selects) {
    const { selectionStart, selectionEnd } = this.#input;
    const distance = direction * Math.max(Math.floor(this.#box.clientHeight / LINE_HEIGHT) - 1, 1);
    const index = this.#caretLine() - 1 + distance;
    const above = this.#lines.slice(0, Math.max(index, 0));
    const lineStart = above.reduce((sum, { text }) => sum + text.length + 1, 0);
    const column = this.#caret - this.#lineStart(this.#caret);
    const within = Math.min(column, this.#lines[index]?.text.length ?? 0);
    const caret = Math.min(lineStart + within, this.#shown.length);
    const anchor = selects ? selectionStart + selectionEnd - this.#caret : caret;
    const way = caret < anchor ? "backward" : "forward";
    this.#input.setSelectionRange(Math.min(anchor, caret), Math.max(anchor, caret), way);
    this.#box.scrollTop += distance * LINE_HEIGHT;
    this.revealCaret();
  }
}
