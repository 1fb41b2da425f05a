// Finds and makes elements. Text only ever becomes text nodes: nothing here parses HTML.

const NOTICE_MILLISECONDS = 10_000;

/**
 * @template {Element} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [type]
 * @returns {T}
 */
export function byId(id, type) {
  /** @type {Element | null} */
  const element = document.getElementById(id);
  const isFit = Boolean(element instanceof (type ?? HTMLElement));
  if (!isFit) throw new Error(`#${id} is missing, or of another kind`);
  return /** @type {T} */ (element);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/**
 * @param {string} label
 * @param {(event: MouseEvent) => void} action
 */
export function smallButton(label, action) {
  const button = make("button", "small", label);
  button.addEventListener("click", action);
  return button;
}

/**
 * @param {string} id
 * @param {() => void} action
 */
export function onClick(id, action) {
  byId(id).addEventListener("click", action);
}

/**
 * Text with what is in backticks set as code.
 * @param {string} text
 */
export function withCode(text) {
  return text.split("`").map((part, index) => (index % 2 ? make("code", "", part) : part));
}

/** @param {string} message Made into a sentence. */
export function prose(message) {
  return withCode(message.charAt(0).toUpperCase() + message.slice(1));
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * Scrolls a box by no more than it takes to show a stretch of its height, and a little around that.
 * @param {HTMLElement} box
 * @param {number} top
 * @param {number} height
 */
export function scrollToShow(box, top, height) {
  const margin = 20;
  const least = top + height + margin - box.clientHeight;
  box.scrollTop = Math.min(Math.max(box.scrollTop, least), top - margin);
}

let noticeTimer = 0;

export function closeNotice() {
  byId("notice").replaceChildren();
}

/**
 * Shows a message at the foot of the page for a while.
 * @param {string} message
 * @param {{undo?: () => void, stays?: boolean}} options
 */
export function notify(message, { undo, stays = false } = {}) {
  const buttons = [...(undo ? [smallButton("Undo", undo)] : []), smallButton("Close", () => {})];
  for (const button of buttons) button.addEventListener("click", closeNotice);
  byId("notice").replaceChildren(make("span", "", ...prose(message)), ...buttons);
  clearTimeout(noticeTimer);
  if (!stays) noticeTimer = window.setTimeout(closeNotice, NOTICE_MILLISECONDS);
}
