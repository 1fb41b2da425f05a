// The History dialog: every version of every desk's program and world, and a way to get one back.

import { Refusal, ask } from "./api.js";
import { byId, counted, make, onClick, prose } from "./dom.js";
import { picture } from "./drawing.js";

/** @import { Desk } from "./desks.js" */
/** @import { Store, Version } from "./store.js" */

const VERSIONS_A_PAGE = 100;

/** @param {number} time */
function when(time) {
  if (time < 1000) return "Earlier";
  return new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" });
}

/**
 * The first line that a version has and the one before it has not.
 * @param {Version} version
 * @param {Version | undefined} earlier
 */
function novelty({ text }, earlier) {
  const had = new Set(earlier?.text.split("\n"));
  return text.split("\n").find((line) => line.trim() && !had.has(line)) ?? "";
}

export class History {
  /** Called with the version that is to be put on the present desk. */
  onRestore = (/** @type {Version} */ _version) => {};

  #store;
  #dialog = byId("history", HTMLDialogElement);
  #desks = byId("history-desk", HTMLSelectElement);
  #list = byId("versions");
  /** @type {"program" | "world"} */
  #kind = "program";
  /** @type {Desk | undefined} */
  #desk;
  /** @type {Version | undefined} */
  #chosen;
  /** Counts listings, so that a slow one does not land on a later one. */
  #listings = 0;

  /** @param {Store} store */
  constructor(store) {
    this.#store = store;
    this.#desks.addEventListener("change", () => this.#showList());
    for (const kind of /** @type {const} */ (["program", "world"])) {
      onClick(`history-${kind}s`, () => {
        this.#kind = kind;
        this.#showList();
      });
    }
    onClick("older", () => this.#showList(this.#list.childElementCount + VERSIONS_A_PAGE));
    onClick("restore", () => {
      if (!this.#chosen) return;
      this.#dialog.close();
      this.onRestore(this.#chosen);
    });
  }

  /**
   * @param {Desk} desk
   * @param {(id: string) => string} title
   */
  async open(desk, title) {
    this.#desk = desk;
    const ids = new Set([desk.id, ...this.#store.desks]);
    this.#desks.replaceChildren(...[...ids].map((id) => new Option(title(id), id)));
    await this.#showList();
    this.#dialog.showModal();
  }

  async #showList(count = VERSIONS_A_PAGE) {
    const [desk, kind, listing] = [this.#desks.value, this.#kind, ++this.#listings];
    this.#list.ariaBusy = "true";
    const versions = await this.#store.versions(desk, kind, count + 1);
    if (listing !== this.#listings) return;
    byId("history-programs").ariaPressed = String(kind === "program");
    byId("history-worlds").ariaPressed = String(kind === "world");
    byId("older").hidden = versions.length <= count;

    const proved = this.#store.newest(desk, "proof")?.text;
    const rows = versions.slice(0, count).map((version, index) => {
      const size =
        kind === "program" ? counted(version.text.trim().split("\n").length, "line") : "";
      const facts = [when(version.time), size, version.text === proved ? "verified" : ""];
      const change = novelty(version, versions[index + 1])
        .trim()
        .slice(0, 80);
      return this.#row(version, facts.filter(Boolean).join(" · "), change);
    });
    if (desk === this.#desk?.id && versions.length <= count) {
      const first = { ...this.#desk[kind], id: "", desk, kind, time: 0 };
      rows.push(this.#row(first, "As it was at first", ""));
    }
    this.#list.replaceChildren(...rows);
    this.#list.ariaBusy = "false";
    if (count > VERSIONS_A_PAGE) return;
    this.#list.scrollTo(0, 0);
    if (rows.length) rows[0].click();
    else this.#preview(undefined);
  }

  /**
   * @param {Version} version
   * @param {string} facts
   * @param {string} change
   */
  #row(version, facts, change) {
    const radio = Object.assign(make("input", ""), { type: "radio", name: "version" });
    radio.checked = version.id === this.#chosen?.id;
    radio.addEventListener("click", () => this.#preview(version));
    return make("label", "", radio, make("span", "", facts), make("code", "quiet", change));
  }

  /** @param {Version | undefined} version */
  async #preview(version) {
    this.#chosen = version;
    byId("restore").ariaDisabled = String(!version);
    byId("preview").replaceChildren(version?.text ?? "Nothing is kept here.");
    if (version?.kind !== "world") return;
    try {
      const { scene } = await ask("world", { world: version.text });
      if (version === this.#chosen) byId("preview").replaceChildren(picture(scene, 400));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (version === this.#chosen) byId("preview").append("\n", ...prose(error.message));
    }
  }
}
