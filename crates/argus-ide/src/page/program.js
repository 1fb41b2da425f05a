// The program on the desk: keeping its versions, undo, loading and saving, and checking it as it changes.

import { Refusal, ask, oneAtATime } from "./api.js";
import { byId, notify, onClick } from "./dom.js";
import { download, pickFile } from "./files.js";
import { showProblems, showUnchecked } from "./inspector.js";

/** @import { Draft } from "./types.js" */
/** @import { Desk, Writing } from "./desks.js" */
/** @import { Editor } from "./editor.js" */
/** @import { Store, Version } from "./store.js" */

// Keystrokes make one version, and one step to undo, until there is a pause or they have gone on too long.
const PAUSE_MILLISECONDS = 700;
const LONGEST_BURST_MILLISECONDS = 5000;
/** How far Undo reaches into earlier visits. History has the rest. */
const VERSIONS_UNDONE = 50;

/**
 * @param {Desk} desk
 * @param {Version | undefined} version
 * @returns {Writing}
 */
export function writingOf(desk, version) {
  const { name = desk.program.name, text, recursion = false } = version ?? desk.program;
  return { name, text, recursion };
}

export class Program {
  /** Called when the text changes, or the rules that it is held to. */
  onChange = () => {};
  /** Stands for the `FILE` that the server was started with. */
  launch = "";

  #editor;
  #store;
  #desk;
  #name = "";
  #allowsRecursion = false;
  #recursion = byId("recursion", HTMLInputElement);
  /** @type {{undo: Writing[], redo: Writing[]}} */
  #stacks = { undo: [], redo: [] };
  /** @type {Writing} What the newest version holds. */
  #kept;
  /** @type {{id: string, began: number, latest: number} | null} The version being typed. */
  #burst = null;
  /** Counts changes, so that a check of an earlier text is not shown. */
  #changes = 0;

  /**
   * @param {Editor} editor
   * @param {Store} store
   * @param {Desk} desk
   * @param {number} limit The largest file to load, in bytes.
   */
  constructor(editor, store, desk, limit) {
    this.#editor = editor;
    this.#store = store;
    this.#desk = desk;
    this.#kept = desk.program;
    editor.onEdit = (isKeystroke) => this.#edited(isKeystroke);
    editor.onUndo = (direction) => this.undo(direction);
    this.#recursion.addEventListener("change", () => {
      this.#allowsRecursion = this.#recursion.checked;
      this.#edited(false);
    });
    onClick("save-program", () => this.save());
    onClick("load-program", async () => {
      const file = await pickFile(".argus,.txt", limit);
      this.replace({ ...this.writing, ...file }, `loaded \`${file.name}\``);
    });
  }

  /** @returns {Writing} */
  get writing() {
    return { name: this.#name, text: this.#editor.text, recursion: this.#allowsRecursion };
  }

  /** @returns {Draft} */
  get draft() {
    const exercise = this.#desk.exercise?.id ?? null;
    return { text: this.#editor.text, recursion: this.#recursion.checked, exercise };
  }

  /** @param {Desk} desk */
  async open(desk) {
    const newest = this.#store.newest(desk.id, "program");
    const writing = writingOf(desk, newest);
    // When only the exercise has changed, the user may be in the middle of typing.
    const isSame = desk.id === this.#desk.id && writing.text === this.#editor.text;
    this.#desk = desk;
    this.#show(writing);
    this.#changed();
    if (isSame) return;
    const stacks = (this.#stacks = { undo: /** @type {Writing[]} */ ([]), redo: [] });
    this.#editor.rewind();
    if (!newest) return;

    const isEarlier = (/** @type {Version} */ { time }) => time < newest.time;
    const earlier = await this.#store.versions(desk.id, "program", VERSIONS_UNDONE, isEarlier);
    const first = earlier.length < VERSIONS_UNDONE ? [desk.program] : [];
    stacks.undo.unshift(...first, ...earlier.reverse().map((each) => writingOf(desk, each)));
  }

  /** Catches up with another tab's work on this desk. */
  follow() {
    const writing = writingOf(this.#desk, this.#store.newest(this.#desk.id, "program"));
    if (writing.text !== this.#kept.text) this.#stacks.undo.push(this.#kept);
    this.#show(writing);
    this.#changed();
  }

  /**
   * Puts another program on the desk.
   * @param {Writing} writing
   * @param {string} message
   */
  replace(writing, message) {
    const [before, desk] = [this.writing, this.#desk.id];
    this.#stacks.undo.push(before);
    this.#stacks.redo = [];
    this.#show(writing);
    this.#keep();
    this.#changed();
    const undo = () => desk === this.#desk.id && this.replace(before, "the earlier text is back");
    notify(`${message}; History has what was here`, { undo });
  }

  /** @param {"undo" | "redo"} direction */
  undo(direction) {
    const [from, now] = [this.#stacks[direction], this.writing];
    while (from.at(-1)?.text === now.text && from.at(-1)?.name === now.name) from.pop();
    const writing = from.pop();
    if (!writing) return;
    this.#stacks[direction === "undo" ? "redo" : "undo"].push(now);
    this.#show({ ...writing, recursion: now.recursion });
    this.#editor.revealCaret();
    this.#keep();
    this.#changed();
  }

  save() {
    download(this.#name, this.#editor.text);
  }

  /** @param {Writing} writing */
  #show({ name, text, recursion }) {
    const { exercise } = this.#desk;
    this.#name = byId("program-name").textContent = name;
    document.title = `${name} – Argus`;
    this.#allowsRecursion = recursion;
    this.#recursion.checked = exercise?.recursion ?? recursion;
    this.#recursion.disabled = exercise !== undefined;
    this.#recursion.closest("label")?.setAttribute("title", exercise ? "The exercise decides" : "");
    this.#editor.text = text;
    this.#kept = this.writing;
    this.#burst = null;
  }

  /** @param {boolean} isKeystroke */
  #edited(isKeystroke) {
    // Unlike `performance.now()`, this goes on while the machine sleeps.
    const [burst, now] = [this.#burst, Date.now()];
    const goesOn =
      isKeystroke &&
      burst !== null &&
      Math.abs(now - burst.latest) < PAUSE_MILLISECONDS &&
      now - burst.began < LONGEST_BURST_MILLISECONDS;
    if (!goesOn) this.#stacks.undo.push(this.#kept);
    this.#stacks.redo = [];
    const id = this.#keep(goesOn ? burst.id : undefined);
    this.#burst = isKeystroke ? { id, began: goesOn ? burst.began : now, latest: now } : null;
    this.#changed();
  }

  /** @param {string} [id] Of the version to rewrite. */
  #keep(id) {
    this.#kept = this.writing;
    const [desk, launch] = [this.#desk.id, this.launch];
    return this.#store.add({ ...this.#kept, id, desk, kind: "program", launch }).id;
  }

  #changed() {
    this.#changes++;
    this.check();
    this.onChange();
  }

  check = oneAtATime(async () => {
    const changes = this.#changes;
    const isCurrent = () => changes === this.#changes;
    try {
      const check = await ask("check", this.draft);
      if (!isCurrent()) return;
      this.#editor.paint(check);
      showProblems(check.problems, this.#editor, isCurrent);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (isCurrent()) showUnchecked(error.message);
    }
  });
}
