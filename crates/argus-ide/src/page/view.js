// Which panels are on show, and in which colours.

import { byId, onClick } from "./dom.js";
import { prefer, preference } from "./preferences.js";

/** @import { Hood } from "./hood.js" */
/** @import { Link } from "./link.js" */

export class View {
  #hood;

  /** @param {Hood} hood */
  constructor(hood) {
    this.#hood = hood;
    hood.onChange = () => prefer("hood settings", hood.settings);
    for (const [id, isOpen] of Object.entries({ "show-world": false, "show-hood": true })) {
      onClick(id, () => {
        prefer("hood", String(isOpen));
        this.#openHood(isOpen);
      });
    }
    onClick("show-exercise", () => this.turnTo("exercise"));
    onClick("show-program", () => this.turnTo("program"));
    onClick("show-help", () => byId("help", HTMLDialogElement).showModal());

    const { style } = document.documentElement;
    style.colorScheme = preference("theme") ?? "";
    onClick("theme", () => {
      const other = matchMedia("(prefers-color-scheme: dark)").matches ? "light" : "dark";
      style.colorScheme = style.colorScheme === other ? "" : other;
      prefer("theme", style.colorScheme);
    });
  }

  /** @returns {Link["view"]} */
  get shared() {
    return { hood: !byId("hood-panel").hidden, settings: this.#hood.settings };
  }

  /** @param {Link["view"]} [view] By default the user's own. */
  open(view) {
    this.#hood.settings = view?.settings ?? preference("hood settings") ?? "";
    this.#openHood(view?.hood ?? preference("hood") === "true");
  }

  /** @param {"exercise" | "program"} pane A phone has room for only one of the two. */
  turnTo(pane) {
    document.body.dataset.pane = pane;
    byId("show-exercise").ariaPressed = String(pane === "exercise");
    byId("show-program").ariaPressed = String(pane === "program");
  }

  /** @param {boolean} isOpen */
  #openHood(isOpen) {
    byId("hood-panel").hidden = !isOpen;
    byId("world-panel").hidden = byId("exercise-panel").hidden = byId("panes").hidden = isOpen;
    byId("show-hood").ariaPressed = String(isOpen);
    byId("show-world").ariaPressed = String(!isOpen);
    if (isOpen) this.turnTo("program");
    this.#hood.refresh();
  }
}
