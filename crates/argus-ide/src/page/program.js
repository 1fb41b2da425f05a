// The program that is being written: loading, saving and remembering it, and checking it as it changes.

import { ask, oneAtATime } from "./api.js";
import { byId, notify, onClick } from "./dom.js";
import { baseName, download, pickFile } from "./files.js";
import { showProblems } from "./inspector.js";

/** @import { Draft, Exercise, Setup } from "./api.js" */
/** @import { Editor } from "./editor.js" */
/** @import { Memory } from "./files.js" */

const FIRST_PROGRAM = `// Press Run, or Step, and watch Argus.
procedure main {
    bark;
    forward;
}
`;

export class Program {
  /** Called when the text changes, or the rules that it is held to. */
  onChange = () => {};

  #editor;
  #memory;
  #name = "";
  #recursion = byId("recursion", HTMLInputElement);
  /** @type {Exercise | undefined} */
  #exercise;
  #version = 0;

  /**
   * @param {Editor} editor
   * @param {Memory} memory
   * @param {Setup} setup
   */
  constructor(editor, memory, { file, limits }) {
    this.#editor = editor;
    this.#memory = memory;
    editor.onChange = () => {
      memory.set("text", editor.text);
      this.#changed();
    };
    this.#recursion.addEventListener("change", () => {
      memory.set("recursion", String(this.#recursion.checked));
      this.#changed();
    });
    onClick("save-program", () => this.save());
    onClick("load-program", async () => {
      const { name, text } = await pickFile(".argus,.txt", limits.program);
      this.#replace(name, text, `loaded \`${name}\``);
    });

    // Edits made here outlive a reload, until the file itself changes.
    const [kept, original] = [memory.get("text"), memory.get("original")];
    const name = memory.get("name") ?? baseName(file?.name ?? "program.argus");
    this.#open(name, kept ?? file?.text ?? FIRST_PROGRAM);
    if (file && kept !== null && original !== file.text) {
      const name = baseName(file.name);
      if (kept === original) this.#open(name, file.text);
      else this.#replace(name, file.text, `\`${name}\` has changed, and replaces your edits here`);
    }
    if (file) memory.set("original", file.text);
  }

  /** @returns {Draft} */
  get draft() {
    const exercise = this.#exercise?.name ?? null;
    return { text: this.#editor.text, recursion: this.#recursion.checked, exercise };
  }

  /** @param {Exercise | undefined} exercise It decides on recursion while it is chosen. */
  holdTo(exercise) {
    this.#exercise = exercise;
    this.#recursion.checked = exercise?.recursion ?? this.#memory.get("recursion") === "true";
    this.#recursion.disabled = exercise !== undefined;
    this.#recursion.closest("label")?.setAttribute("title", exercise ? "The exercise decides" : "");
    this.#changed();
  }

  save() {
    download(this.#name, this.#editor.text);
  }

  /**
   * @param {string} name
   * @param {string} text
   */
  #open(name, text) {
    this.#name = byId("program-name").textContent = name;
    document.title = `${name} – Argus`;
    this.#memory.set("name", name);
    this.#editor.text = text;
  }

  /**
   * Opens another text, with a way back to the present one.
   * @param {string} name
   * @param {string} text
   * @param {string} message
   */
  #replace(name, text, message) {
    const [oldName, oldText] = [this.#name, this.#editor.text];
    this.#open(name, text);
    if (oldText !== this.#editor.text && oldText !== FIRST_PROGRAM) {
      notify(message, () => this.#replace(oldName, oldText, "the earlier text is back"));
    }
  }

  #changed() {
    this.#version++;
    this.#check();
    this.onChange();
  }

  #check = oneAtATime(async () => {
    const version = this.#version;
    const check = await ask("check", this.draft);
    const isCurrent = () => version === this.#version;
    if (!isCurrent()) return;
    this.#editor.paint(check);
    showProblems(check.problems, this.#editor, isCurrent);
  });
}
