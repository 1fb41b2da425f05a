// Under the hood: one or two stages of compilation beside the source, with each line tied to what
// it became.

import { byId, make, prose } from "./dom.js";
import { Pane, checkbox } from "./hood-pane.js";

/** @import { Draft } from "./types.js" */
/** @import { Editor } from "./editor.js" */

export class Hood {
  /** Called when the user changes a setting. */
  onChange = () => {};

  #editor;
  #panel = byId("hood-panel");
  #ending = make("p", "hood-ending");
  #sideBySide;
  #panes;
  /** @type {number | null} */
  #pointed = null;

  /**
   * @param {Editor} editor
   * @param {() => Draft} draft
   */
  constructor(editor, draft) {
    this.#editor = editor;
    this.#panes = ["Listing", "Second listing"].map((name) => new Pane(name, draft));
    const [first, second] = this.#panes;
    const { label, input } = checkbox("Side by side", "Compare two stages or settings");
    this.#sideBySide = input;
    this.#ending.role = "status";
    this.#panel.replaceChildren(
      make("header", "", make("h2", "", "Under the hood"), label),
      this.#ending,
      make("div", "hood-panes", first.element, second.element),
    );
    this.settings = "";

    input.addEventListener("change", () => {
      second.element.hidden = !input.checked;
      this.onChange();
      this.refresh();
    });
    for (const pane of this.#panes) {
      pane.onChange = () => this.onChange();
      pane.onShow = () => this.#tint();
      pane.onPoint = (line) => {
        if (this.#point(line, pane) && line !== null) editor.reveal(line);
      };
    }
    editor.onPoint = (line) => {
      if (!this.#panel.hidden) this.#point(line, null);
    };
  }

  /** All that the user has chosen, to be stored or shared. Any text can be set. */
  get settings() {
    return this.#shown.map((pane) => pane.settings).join("|");
  }

  set settings(text) {
    const [first, second] = text.split("|");
    this.#panes[0].settings = first;
    this.#panes[1].settings = second ?? "clif";
    this.#sideBySide.checked = second !== undefined;
    this.#panes[1].element.hidden = second === undefined;
  }

  get #shown() {
    return this.#panes.filter((pane) => !pane.element.hidden);
  }

  /** Brings the listings up to date, if they are on show. */
  refresh() {
    this.#point(null, null);
    this.#tint();
    if (!this.#panel.hidden) for (const pane of this.#shown) pane.refresh();
  }

  /** @param {{line: number | null, outcome: string, words: string}} moment Of a run. */
  follow({ line, outcome, words }) {
    this.#ending.dataset.outcome = outcome;
    this.#ending.replaceChildren(...(words ? prose(words) : []));
    for (const pane of this.#panes) if (pane.mark("current", line)) pane.reveal(line);
  }

  /**
   * Lights a source line and what it became, and says whether that is a change.
   * @param {number | null} line
   * @param {Pane | null} from Where the user points, which must not scroll from under them.
   */
  #point(line, from) {
    if (line === this.#pointed) return false;
    this.#pointed = line;
    this.#editor.mark("pointed", line);
    for (const pane of this.#panes) {
      pane.mark("pointed", line);
      if (pane !== from) pane.reveal(line);
    }
    return true;
  }

  #tint() {
    const panes = this.#panel.hidden ? [] : this.#shown;
    this.#editor.tintLines(new Set(panes.flatMap((pane) => pane.sourceLines)));
  }
}
