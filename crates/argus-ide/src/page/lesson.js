// An exercise as it is read: its statement, requirements, layouts and hints.

import { byId, counted, make, prose, smallButton } from "./dom.js";
import { picture } from "./drawing.js";
import { prefer, preference } from "./preferences.js";
import { typeset } from "./statement.js";

/** @import { Exercise, Scene } from "./types.js" */

const THUMBNAIL_PIXELS = 90;

/** @param {number} number */
export function points(number) {
  return number.toLocaleString("en", { maximumFractionDigits: 2 });
}

/**
 * @param {Exercise | undefined} exercise
 * @param {{load: (scene: Scene) => void, startOver: () => void}} actions
 */
export function showLesson(exercise, { load, startOver }) {
  byId("exercise-parts").hidden = !exercise;
  if (!exercise) {
    return byId("statement").replaceChildren(
      make("h2", "", "Drive Argus by hand, or write him a program."),
      make("p", "", "When you are ready for a task, pick an exercise above."),
      make(
        "p",
        "quiet",
        "Verify checks that your program finishes from every start in this world.",
      ),
    );
  }
  const { title, statement, requirements, starts, layouts, starter } = exercise;
  byId("statement").replaceChildren(make("h2", "", title), ...typeset(statement));

  const where = layouts.length > 1 ? ` in ${layouts.length} worlds` : "";
  byId("goal").textContent =
    starts === 1 ? "Goal" : `Goal, from ${counted(starts, "start")}${where}`;
  const rows = requirements.map(({ text, points: worth }) => {
    const price = `${points(worth)} ${worth === 1 ? "point" : "points"}`;
    const note = make("span", "quiet", requirements.length > 1 ? price : "", make("span", "tally"));
    return make("li", "", make("span", "", ...prose(text), " ", note));
  });
  byId("requirements").replaceChildren(...rows);

  const buttons = layouts.map(({ name, scene }) => {
    const size = scene.size.join("x");
    const label = name && name !== size ? `${name}, ${size}` : size;
    const button = make("button", "", picture(scene, THUMBNAIL_PIXELS), make("span", "", label));
    button.ariaLabel = label;
    button.addEventListener("click", () => load(scene));
    return button;
  });
  byId("layouts").replaceChildren(...(buttons.length > 1 ? buttons : []));

  showHints(exercise);
  byId("starter").replaceChildren(starter === null ? "" : smallButton("Starter code", startOver));
}

/** @param {number | null} layout The one that is on the board. */
export function markLayout(layout) {
  [...byId("layouts").children].forEach((button, n) => (button.ariaPressed = String(n === layout)));
}

/** @param {Exercise} exercise Its hints come one at a time, and stay once they have been read. */
function showHints(exercise) {
  const { id, hints } = exercise;
  const read = hints.slice(0, Number(preference(`hints ${id}`)));
  byId("hints").replaceChildren(...read.map((hint) => make("li", "", ...typeset(hint))));
  const button = byId("next-hint");
  button.hidden = read.length === hints.length;
  button.textContent = hints.length > 1 ? `Hint ${read.length + 1} of ${hints.length}` : "Hint";
  button.onclick = () => {
    prefer(`hints ${id}`, String(read.length + 1));
    showHints(exercise);
    byId("hints").lastElementChild?.scrollIntoView({ block: "nearest" });
  };
}
