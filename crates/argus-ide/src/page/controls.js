// The controls of a run and of the world, and the keys that stand for them.

import { Refusal } from "./api.js";
import { byId, counted, notify, onClick } from "./dom.js";
import { download, pickFile } from "./files.js";
import { prefer, preference } from "./preferences.js";

/** @import { Board } from "./board.js" */
/** @import { Player } from "./player.js" */
/** @import { Program } from "./program.js" */
/** @import { Proof } from "./proof.js" */
/** @import { World } from "./world.js" */
/** @typedef {{board: Board, player: Player, program: Program, proof: Proof, world: World}} Parts */

/** Statements a second, for each notch of the speed bar. */
const RATES = [1, 2, 3, 5, 8, 15, 30, 60, 200, 1000, Infinity];

const sizeInputs = ["width", "height"].map((id) => byId(id, HTMLInputElement));
const commands = [...byId("commands").querySelectorAll("button")];

/** @param {Parts} parts */
export function showControls({ player, proof }) {
  const isRunning = player.status === "running";
  byId("run").textContent = isRunning ? "Pause" : "Run";
  byId("run").classList.toggle("playing", isRunning);
  // A button that is really disabled would lose the keyboard's focus.
  byId("stop").ariaDisabled = String(!player.isLive && !proof.isUnderWay);
  byId("step").ariaDisabled = String(player.status === "ended");
  byId("back").ariaDisabled = String(!player.moment?.index);
}

/** @param {number[]} size It does not replace a number that is being typed. */
export function showSize(size, force = false) {
  if (!force && sizeInputs.some((input) => input === document.activeElement)) return;
  sizeInputs.forEach((input, axis) => (input.valueAsNumber = size[axis]));
}

/** @param {Parts} parts */
export function enableRunning({ board, player, proof, world }) {
  const speed = byId("speed", HTMLInputElement);
  const setSpeed = () => {
    player.rate = RATES[speed.valueAsNumber];
    const isTop = player.rate === Infinity;
    byId("pace").textContent = isTop ? "instant" : `${player.rate}/s`;
    speed.ariaValueText = isTop ? "instant" : `${counted(player.rate, "statement")} a second`;
  };
  speed.value = preference("speed") ?? speed.value;
  setSpeed();
  speed.addEventListener("input", () => {
    setSpeed();
    prefer("speed", speed.value);
  });

  onClick("run", () => (player.status === "running" ? player.pause() : player.play()));
  onClick("stop", () => {
    player.stop();
    proof.stop();
  });
  onClick("step", () => player.step());
  onClick("back", () => player.back());
  onClick("reset", async () => {
    player.clear();
    await world.reset();
    board.findArgus();
  });
}

/**
 * @param {Parts} parts
 * @param {number} limit The largest world file, in bytes.
 */
export function enableWorld({ player, world }, limit) {
  for (const button of commands) {
    button.addEventListener("click", () => {
      // Driving carries on from where a run has got to.
      world.driven = player.moment?.frame.pose ?? world.driven;
      player.clear();
      world.drive(button.value);
    });
  }
  onClick("start-here", () => world.driven && world.startFrom(world.driven));

  for (const input of sizeInputs) {
    input.addEventListener("change", () => {
      const [width, height] = sizeInputs.map((each) =>
        Math.min(Math.max(Math.trunc(+each.value), 0), 1e9),
      );
      world
        .edit(() => ({ size: [width, height] }))
        .catch((error) => {
          showSize(world.start.size, true);
          throw error;
        });
    });
  }
  onClick("save-world", async () => download("world.toml", await world.file()));
  onClick("load-world", async () => {
    const { name, text } = await pickFile(".toml,.txt", limit);
    await replaceWorld(world, { text, beyond: [] }).catch((error) => {
      throw new Refusal(`cannot load \`${name}\`: ${error.message}`);
    });
  });
}

/**
 * Puts another world on the desk, and says so if that takes walls of the user's own off the board.
 * @param {World} world
 * @param {import("./desks.js").Plan} plan
 */
export async function replaceWorld(world, plan) {
  const [before, { walls }, wasOwn] = [world.plan, world.start, world.layout === null];
  await world.load(plan);
  const after = world.plan;
  if (!wasOwn || !walls.length || String(walls) === String(world.start.walls)) return;
  const undo = () => world.plan.text === after.text && world.load(before);
  notify("this world replaces one that had other walls; History has it", { undo });
}

/** @param {Parts} parts */
export function enableKeys({ program }) {
  /** @type {(id: string) => () => void} */
  const press = (id) => () => byId(id).click();

  /** @param {KeyboardEvent} event */
  function shortcut({ key, ctrlKey, metaKey, shiftKey, altKey, target }) {
    const letter = key.toLowerCase();
    const isIn = (/** @type {string} */ field) =>
      target instanceof Element && target.matches(field);
    if (altKey || document.querySelector("dialog[open]")) return undefined;
    if (ctrlKey || metaKey) {
      const undo = () => program.undo(letter === "y" || shiftKey ? "redo" : "undo");
      if (letter === "z" || letter === "y") return isIn("[type=number]") ? undefined : undo;
      return { enter: press("run"), s: press("save-program") }[letter];
    }
    if (key === "F8") return press(shiftKey ? "back" : "step");
    // In the editor, Escape is the way out.
    if (isIn("textarea")) return undefined;
    if (key === "Escape") return press("stop");
    if (byId("world-panel").hidden) return undefined;
    const command = commands.find((button) => button.ariaKeyShortcuts === letter);
    return letter === "r" ? press("reset") : command && (() => command.click());
  }

  document.addEventListener("keydown", (event) => {
    const action = shortcut(event);
    if (action) event.preventDefault();
    action?.();
  });
}
