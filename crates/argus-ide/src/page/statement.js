// Sets the plain text of an exercise as paragraphs, lists and examples.

import { make, withCode } from "./dom.js";

const ITEM = /^\s*(?:(\d{1,4})[.)]|[-*•])\s+(.*)/;
const INDENTED = /^( {4}|\t)/;

/** @param {string} text */
export function typeset(text) {
  /** @type {{element: HTMLElement, lines: string[]}[]} */
  const pieces = [];
  /** @type {HTMLElement[]} */
  const blocks = [];
  /** @type {(typeof pieces)[number] | null} The one that the next line may add to. */
  let open = null;
  let isFenced = false;
  /** @type {(element: HTMLElement, lines: string[]) => (typeof pieces)[number]} */
  const begin = (element, lines) => {
    if (element.localName !== "li") blocks.push(element);
    return pieces[pieces.push({ element, lines }) - 1];
  };

  for (const line of text.split("\n")) {
    const [item, tag] = [ITEM.exec(line), open?.element.localName];
    if (line.trimStart().startsWith("```")) {
      isFenced = !isFenced;
      open = isFenced ? begin(make("pre", ""), []) : null;
    } else if (isFenced) {
      open?.lines.push(line);
    } else if (!line.trim()) {
      open = null;
    } else if (item && !(tag === "pre" && INDENTED.test(line))) {
      const [kind, entry] = [item[1] ? "ol" : "ul", make("li", "")];
      if (blocks.at(-1)?.localName !== kind) blocks.push(make(item[1] ? "ol" : "ul", ""));
      if (item[1]) entry.value = Number(item[1]);
      blocks.at(-1)?.append(entry);
      open = begin(entry, [item[2]]);
    } else if (INDENTED.test(line) && tag !== "li") {
      if (tag !== "pre") open = begin(make("pre", ""), []);
      open?.lines.push(line.replace(INDENTED, ""));
    } else if (open && tag !== "pre") {
      open.lines.push(line.trim());
    } else {
      open = begin(make("p", ""), [line.trim()]);
    }
  }
  for (const { element, lines } of pieces) {
    element.append(
      ...(element.localName === "pre" ? [lines.join("\n")] : withCode(lines.join(" "))),
    );
  }
  return blocks;
}
