// The exercise panel: choosing one, reading it, and Verify.

import { ask } from "./api.js";
import { byId, counted, make, onClick, prose, smallButton } from "./dom.js";
import { baseName } from "./files.js";

/** @import { Exercise, Scene, Subject, Verification } from "./api.js" */

export class Exercises {
  /** Called when the user picks an exercise, or free play. */
  onChoose = () => {};
  /** Called with a failing start that the user wants to see. */
  onStart = (/** @type {Scene} */ _scene) => {};

  #exercises;
  #select = byId("exercise", HTMLSelectElement);
  #result = byId("verification");
  /** Counts the changes that outdate a verification. */
  #version = 0;
  #isBusy = false;

  /**
   * @param {Exercise[]} exercises
   * @param {string | null} chosen
   * @param {() => Promise<Subject>} subject What is to be verified.
   */
  constructor(exercises, chosen, subject) {
    this.#exercises = exercises;
    this.#select.append(...exercises.map(({ name }) => new Option(baseName(name), name)));
    this.#select.selectedIndex = exercises.findIndex(({ name }) => name === chosen) + 1;
    this.#select.addEventListener("change", () => {
      this.#describe();
      this.onChoose();
    });
    onClick("verify", () => this.#verify(subject));
    this.#describe();
  }

  get chosen() {
    return this.#exercises.find(({ name }) => name === this.#select.value);
  }

  /** Marks the result as being about an earlier program or world. */
  outdate() {
    this.#version++;
    this.#result.classList.add("stale");
  }

  #describe() {
    const statement = byId("statement");
    this.#result.replaceChildren();
    if (!this.chosen) {
      return statement.replaceChildren(
        make("p", "lead", "Drive Argus by hand, or write him a program."),
        make("p", "", "When you are ready for a task, pick an exercise above."),
        make(
          "p",
          "quiet",
          "Verify checks that your program finishes from every start in this world.",
        ),
      );
    }
    const { statement: text, goal, starts } = this.chosen;
    const [lead, ...rest] = text.split(/(?<=[.!?])\n|\n\n+/);
    const from = starts === 1 ? "" : `From ${counted(starts, "start")}, `;
    statement.replaceChildren(
      make("p", "lead", ...prose(lead)),
      ...rest.map((paragraph) => make("p", "", ...prose(paragraph))),
      make("h3", "", `${from}Argus must`),
      make("ul", "", ...goal.map((requirement) => make("li", "", ...prose(requirement)))),
    );
  }

  /** @param {() => Promise<Subject>} subject */
  async #verify(subject) {
    if (this.#isBusy) return;
    const [version, chosen, button] = [this.#version, this.chosen, byId("verify")];
    this.#isBusy = true;
    button.textContent = "Verifying…";
    this.#result.replaceChildren();
    try {
      const verification = await ask("verify", await subject());
      if (chosen !== this.chosen) return;
      this.#result.classList.toggle("stale", version !== this.#version);
      this.#result.replaceChildren(...this.#report(verification));
      this.#result.querySelector(".verdict")?.scrollIntoView({ block: "nearest" });
    } finally {
      this.#isBusy = false;
      button.textContent = "Verify";
    }
  }

  /** @param {Verification} verification */
  #report({ starts, passed, steps, causes, failures, untaken }) {
    const all = starts === 1 ? "The one start passes" : `All ${counted(starts, "start")} pass`;
    const some = `${(starts - passed).toLocaleString("en")} of ${counted(starts, "start")}`;
    const [tone, headline, detail] = causes
      ? ["failed", "Not yet", starts === 1 ? "The one start fails." : `${some} fail.`]
      : ["passed", "Verified", `${all}, in ${counted(steps, "step")}.`];
    const parts = [
      make("p", "again quiet", "Things have changed since this result."),
      make("p", `verdict ${tone}`, make("strong", "", headline), " ", detail),
      ...failures.map(({ count, reason, world }) => {
        const tally = make("span", "quiet", counted(count, "start"));
        const show = smallButton("Load start", () => this.onStart(world));
        show.title = world.pose.description;
        return make("div", "failure", make("p", "", ...prose(reason)), tally, show);
      }),
    ];
    if (causes > failures.length) {
      parts.push(make("p", "quiet", `And ${counted(causes - failures.length, "more cause")}.`));
    }
    if (untaken.length) {
      const branches = untaken.map(({ line, never }) => `Line ${line} is never ${never}.`);
      parts.push(make("p", "quiet", branches.join(" ")));
    }
    return parts;
  }
}
