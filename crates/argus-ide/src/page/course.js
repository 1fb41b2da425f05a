// The course: its exercises in order, which are solved, and the download of all the programs.

import { ask } from "./api.js";
import { deskId } from "./desks.js";
import { byId, counted, make, notify, onClick } from "./dom.js";
import { download } from "./files.js";

/** @import { Exercise, Setup } from "./types.js" */
/** @import { Desk } from "./desks.js" */
/** @import { Store } from "./store.js" */

/** The menu's value while a shared link is open. No exercise's id has a slash. */
const LINK = "/link";

const PROGRESS = {
  untried: { mark: "", words: "" },
  begun: { mark: "", words: ", begun" },
  solved: { mark: " ✓", words: ", solved" },
  changed: { mark: " (✓)", words: ", solved by an earlier version of the program" },
};

export class Course {
  /** Called with the id of the exercise that the user picks, or "" for free play. */
  onChoose = (/** @type {string} */ _id) => {};

  #store;
  /** @type {Exercise[]} */
  #exercises = [];
  /** @type {Desk | undefined} */
  #desk;
  #select = byId("exercise", HTMLSelectElement);
  /** What is on show. Drawing it again for nothing would close the menu and lose the focus. */
  #drawn = "";
  /** @type {Set<string>} */
  #rechecked = new Set();

  /** @param {Store} store */
  constructor(store) {
    this.#store = store;
    this.#select.addEventListener("change", () => this.onChoose(this.#select.value));
    onClick("download-all", () => this.#download());
  }

  /**
   * @param {Setup} setup
   * @param {Desk} desk
   */
  open({ course, exercises }, desk) {
    [this.#exercises, this.#desk] = [exercises, desk];
    byId("course-title").textContent = course;
    this.show();
    // A proof stands for one version of an exercise, so after a change it is made again.
    for (const exercise of exercises) this.#recheck(exercise).catch(() => {});
  }

  /**
   * Marks an exercise as solved.
   * @param {string} id
   * @param {string} version Of the exercise.
   * @param {string} text
   */
  record(id, version, text) {
    const proof = this.#store.newest(deskId(id), "proof");
    if (proof?.text === text && proof.exercise === version) return;
    this.#store.add({ desk: deskId(id), kind: "proof", text, exercise: version });
    this.show();
  }

  show() {
    const exercise = this.#desk?.exercise?.id ?? "";
    const chosen = this.#desk?.id === deskId(exercise) ? exercise : LINK;
    const rows = this.#exercises.map((each, index) => {
      const { id, title } = each;
      return {
        id,
        label: `${index + 1}. ${title}`,
        progress: this.#progress(each),
      };
    });
    if (this.#drawn === (this.#drawn = JSON.stringify([chosen, rows]))) return;

    this.#select.replaceChildren(
      ...(chosen === LINK ? [new Option("Shared link", LINK)] : []),
      new Option("Free play", ""),
      ...rows.map(({ id, label, progress }) => new Option(label + PROGRESS[progress].mark, id)),
    );
    this.#select.value = chosen;

    const hadFocus = byId("course").contains(document.activeElement);
    const buttons = rows.map(({ id, label, progress }) => {
      const isSolved = progress === "solved" || progress === "changed";
      const button = make("button", progress, isSolved ? "✓" : "");
      button.title = button.ariaLabel = label + PROGRESS[progress].words;
      button.ariaCurrent = String(id === chosen);
      // The menu does the same, in one stop of the Tab key.
      button.tabIndex = -1;
      button.addEventListener("click", () => this.onChoose(id));
      return button;
    });
    byId("course").replaceChildren(...buttons);
    if (hadFocus) this.#select.focus();
    const solved = buttons.filter((button) => button.textContent === "✓").length;
    byId("solved").textContent = `${solved} of ${rows.length} solved`;
  }

  /**
   * @param {Exercise} exercise
   * @returns {keyof PROGRESS}
   */
  #progress({ id, version, starter }) {
    const text = this.#store.newest(deskId(id), "program")?.text;
    const proof = this.#store.newest(deskId(id), "proof");
    if (proof?.exercise === version) return proof.text === (text ?? starter) ? "solved" : "changed";
    return text === undefined ? "untried" : "begun";
  }

  /** @param {Exercise} exercise */
  async #recheck({ id, version }) {
    const proof = this.#store.newest(deskId(id), "proof");
    if (!proof || proof.exercise === version || this.#rechecked.has(id + version)) return;
    this.#rechecked.add(id + version);
    const program = { text: proof.text, recursion: false, exercise: id };
    const { verdict, version: now } = await ask("verify", { program, world: "" });
    const isLatest = proof === this.#store.newest(deskId(id), "proof");
    if (verdict === "verified" && now && isLatest) this.record(id, now, proof.text);
  }

  async #download() {
    const programs = this.#exercises.flatMap(({ id }) => {
      const version = this.#store.newest(deskId(id), "program");
      return version ? [{ exercise: id, text: version.text }] : [];
    });
    if (!programs.length) return notify("you have not written a program for any exercise yet");
    download("argus-programs.zip", new Uint8Array(await ask("archive", programs)));
    const changed = this.#exercises.filter((each) => this.#progress(each) === "changed");
    const titles = changed.map(({ title }) => title).join(", ");
    const warning = titles && `. Changed since it was verified: ${titles}`;
    notify(`downloaded ${counted(programs.length, "program")}${warning}`, { stays: !!warning });
  }
}
