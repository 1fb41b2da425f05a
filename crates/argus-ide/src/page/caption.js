// The words about what is on the board: how a run ended, and how that stands to the start.

import { byId, counted, make, prose } from "./dom.js";

/** @import { Pose } from "./types.js" */
/** @import { Player } from "./player.js" */
/** @import { World } from "./world.js" */

/**
 * @param {Player} player
 * @param {World} world
 * @param {boolean} hasGoal
 * @returns {{outcome: string, words: string}} Both are empty while there is nothing to say.
 */
export function ending({ moment, status }, { crash }, hasGoal) {
  /** @type {(outcome: string, words: string) => {outcome: string, words: string}} */
  const said = (outcome, words) => ({ outcome, words });
  if (!moment) return crash ? said("crashed", `crashed: ${crash}.`) : said("", "");

  const { ending, stack, statement, actions } = moment.frame;
  if (ending?.outcome === "finished") {
    const [finished, { missed }] = [`finished after ${counted(actions, "action")}`, ending];
    if (!missed) return said(hasGoal ? "unjudged" : "finished", `${finished}.`);
    if (!missed.length) return said("finished", `${finished}, and met the goal from this start.`);
    const more = missed.length > 1 ? `, and ${missed.length - 1} more` : "";
    return said("missed", `${finished}, but missed the goal: ${missed[0]}${more}.`);
  }
  const place = `line ${stack[0][1]}, \`${statement}\``;
  if (ending) return said(ending.outcome, `${ending.headline} at ${place}: ${ending.reason}.`);
  return status === "stopped" ? said("stopped", `stopped before ${place}.`) : said("", "");
}

/**
 * @param {{outcome: string, words: string}} ending
 * @param {Pose} pose
 */
export function showCaption({ outcome, words }, pose) {
  if (outcome) byId("caption").dataset.outcome = outcome;
  else delete byId("caption").dataset.outcome;
  byId("ending").replaceChildren(...prose(words));
  byId("description").textContent = pose.description;
  const hasCrashed = outcome === "crashed" || outcome === "assertion_failed";
  byId("cross", SVGElement).classList.toggle("shown", hasCrashed);
  const tests = pose.holds.filter((test) => test !== "true");
  byId("senses").replaceChildren(...tests.map((test) => make("li", "", test)));
}

/**
 * @param {World} world
 * @param {boolean} isDriven Whether the board shows where driving by hand has left things.
 * @param {boolean} hasGoal
 */
export function showStartNote({ fault, layout }, isDriven, hasGoal) {
  const isForeign = hasGoal && layout === null;
  const words =
    (fault && `this world cannot be shown: ${fault}.`) ||
    (isDriven && "moved by hand. Run goes from the start.") ||
    (isForeign && "this is not one of the exercise's starts, so a run is not judged.");
  byId("start-note").hidden = !words;
  byId("start-words").replaceChildren(...prose(words || ""));
  byId("start-here").hidden = !isDriven || fault !== "";
  byId("board").classList.toggle("stale", fault !== "");
}
