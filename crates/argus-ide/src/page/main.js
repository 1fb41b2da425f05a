// Joins the parts of the page: which control does what, and what is shown when something changes.

import { Refusal, ask } from "./api.js";
import { enableArranging } from "./arrange.js";
import { Board } from "./board.js";
import { byId, counted, make, notify, onClick, prose } from "./dom.js";
import { Editor } from "./editor.js";
import { Exercises } from "./exercises.js";
import { Memory, download, pickFile } from "./files.js";
import { Hood } from "./hood.js";
import { showStack } from "./inspector.js";
import { Player } from "./player.js";
import { Program } from "./program.js";
import { World } from "./world.js";

/** @import { Change, Scene, Subject } from "./api.js" */

/** Statements a second, for each notch of the speed bar. */
const RATES = [1, 2, 3, 5, 8, 15, 30, 60, 200, 1000, Infinity];
const SECONDS_A_MOVE = 0.18;
const STATUS = {
  idle: "",
  running: "Running",
  paused: "Paused",
  stopped: "Stopped",
  ended: "Ended",
};

window.addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof Refusal)) return;
  event.preventDefault();
  notify(event.reason.message);
});

const setup = await ask("setup", null);
// Work is remembered apart for each way of starting the server.
const memory = new Memory(JSON.stringify([setup.file?.name, setup.exercise]));
/** @type {() => Promise<Subject>} */
const subject = async () => ({ program: program.draft, world: await world.file() });

const editor = new Editor();
const program = new Program(editor, memory, setup);
const exercises = new Exercises(setup.exercises, memory.get("exercise") ?? setup.exercise, subject);
const world = new World(await firstScene());
const board = new Board(world.here);
const player = new Player(subject);
const hood = new Hood(editor, () => program.draft, setup);
const sizeInputs = ["width", "height"].map((id) => byId(id, HTMLInputElement));

/** The world of the last visit, unless the exercise's own has changed since. */
async function firstScene() {
  const [usual, kept] = [exercises.chosen?.world ?? setup.world, memory.get("world")];
  if (kept === null || memory.get("usual world") !== usual.file) return usual;
  return (await ask("world", { world: kept }).catch(() => null))?.world ?? usual;
}

// Showing

function show() {
  const { status, moment } = player;
  const pose = moment?.frame.pose ?? world.here.pose;
  const isRunning = status === "running";
  board.show(world.here, pose, Math.min(SECONDS_A_MOVE, isRunning ? 1 / player.rate : 1));
  byId("description").textContent = pose.description;
  const tests = pose.holds.filter((test) => test !== "true");
  byId("senses").replaceChildren(...tests.map((test) => make("li", "", test)));

  const [outcome, words] = ending();
  if (outcome) byId("caption").dataset.outcome = outcome;
  else delete byId("caption").dataset.outcome;
  byId("ending").replaceChildren(...prose(words));
  const hasCrashed = outcome === "crashed" || outcome === "assertion_failed";
  byId("cross", SVGElement).classList.toggle("shown", hasCrashed);

  const line = moment?.frame.stack[0]?.[1] ?? null;
  editor.mark("current", line, status === "ended");
  if (line !== null) editor.reveal(line);
  hood.follow(line);
  showStack(moment, STATUS[status]);

  byId("run").textContent = isRunning ? "Pause" : "Run";
  byId("run").classList.toggle("playing", isRunning);
  // A button that is really disabled would lose the keyboard's focus.
  byId("stop").ariaDisabled = String(!player.isLive);
  byId("step").ariaDisabled = String(status === "ended");
  byId("back").ariaDisabled = String(!moment?.index);
}

/** @returns {[outcome: string, words: string]} */
function ending() {
  if (!player.moment) return world.crash ? ["crashed", `crashed: ${world.crash}.`] : ["", ""];
  const { ending, stack, statement, actions } = player.moment.frame;
  if (ending?.outcome === "finished") {
    return ["finished", `finished after ${counted(actions, "action")}.`];
  }
  const place = `line ${stack[0][1]}, \`${statement}\``;
  if (ending) return [ending.outcome, `${ending.headline} at ${place}: ${ending.reason}.`];
  return player.status === "stopped" ? ["stopped", `stopped before ${place}.`] : ["", ""];
}

function showSize() {
  sizeInputs.forEach((input, axis) => (input.valueAsNumber = world.here.size[axis]));
}

player.onChange = () => {
  world.crash = null;
  show();
};
world.onChange = () => {
  memory.set("world", world.start.file);
  memory.set("usual world", (exercises.chosen?.world ?? setup.world).file);
  if (!sizeInputs.some((input) => input === document.activeElement)) showSize();
  show();
};
program.onChange = () => {
  player.clear();
  exercises.outdate();
  hood.refresh();
};

// Running

const speed = byId("speed", HTMLInputElement);
function setSpeed() {
  player.rate = RATES[speed.valueAsNumber];
  const isTop = player.rate === Infinity;
  byId("pace").textContent = isTop ? "instant" : `${player.rate}/s`;
  speed.ariaValueText = isTop ? "instant" : `${counted(player.rate, "statement")} a second`;
  memory.set("speed", speed.value);
}

function runOrPause() {
  if (player.status === "running") player.pause();
  else player.play();
}

function reset() {
  player.clear();
  world.reset();
}

speed.addEventListener("input", setSpeed);
onClick("run", runOrPause);
onClick("stop", () => player.stop());
onClick("step", () => player.step());
onClick("back", () => player.back());
onClick("reset", reset);

// The world

/** Ends a run, if there is one, for the user to carry on from what is on the board. */
function takeOver() {
  if (player.moment) world.adopt(player.moment.frame.pose);
  player.clear();
}

/** @param {Change} change */
function build(change) {
  player.clear();
  if (!exercises.chosen) exercises.outdate();
  return world.build(change);
}

/** @param {Scene} scene */
function load(scene) {
  const before = world.start;
  player.clear();
  world.load(scene);
  if (before.walls.length && String(before.walls) !== String(scene.walls)) {
    notify("this world replaces one that had other walls", () => load(before));
  }
}

enableArranging(board, {
  scene: () => world.here,
  arrange(change) {
    takeOver();
    world.arrange(change);
  },
  build,
  redraw: show,
});

const commands = [...byId("commands").querySelectorAll("button")];
for (const button of commands) {
  button.addEventListener("click", () => {
    takeOver();
    world.drive(button.value);
  });
}
for (const input of sizeInputs) {
  input.addEventListener("change", () => {
    const size = sizeInputs.map((each) => Math.min(Math.max(Math.trunc(+each.value), 0), 1e9));
    build({ size }).catch((error) => {
      showSize();
      throw error;
    });
  });
}
onClick("new-world", () => load(setup.world));
onClick("save-world", async () => {
  download("world.toml", await world.file(player.moment?.frame.pose));
});
onClick("load-world", async () => {
  const { name, text } = await pickFile(".toml,.txt", setup.limits.world);
  const answer = await ask("world", { world: text }).catch((error) => {
    throw new Refusal(`cannot load \`${name}\`: ${error.message}`);
  });
  load(answer.world);
  if (!exercises.chosen) exercises.outdate();
});

exercises.onStart = load;
exercises.onChoose = () => {
  memory.set("exercise", exercises.chosen?.name ?? "");
  program.holdTo(exercises.chosen);
  if (exercises.chosen) load(exercises.chosen.world);
  else world.onChange();
};

// The page

/** @param {boolean} isOpen */
function openHood(isOpen) {
  byId("hood-panel").hidden = !isOpen;
  byId("world-panel").hidden = byId("exercise-panel").hidden = isOpen;
  byId("show-hood").ariaPressed = String(isOpen);
  byId("show-world").ariaPressed = String(!isOpen);
  hood.refresh();
}

const preferences = new Memory("");
const { style } = document.documentElement;
onClick("theme", () => {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const other = system === "dark" ? "light" : "dark";
  style.colorScheme = style.colorScheme === other ? "" : other;
  preferences.set("theme", style.colorScheme);
});
onClick("show-world", () => openHood(false));
onClick("show-hood", () => openHood(true));
onClick("show-help", () => byId("help", HTMLDialogElement).showModal());

/** @param {KeyboardEvent} event */
function shortcut({ key, ctrlKey, metaKey, shiftKey, altKey, target }) {
  const letter = key.toLowerCase();
  if (altKey || byId("help", HTMLDialogElement).open) return undefined;
  if (ctrlKey || metaKey) return { enter: runOrPause, s: () => program.save() }[letter];
  if (key === "F8") return () => (shiftKey ? player.back() : player.step());
  if (key === "Escape") return () => player.stop();
  const isTyping = target instanceof Element && target.matches("textarea, select, [type=number]");
  if (isTyping || byId("world-panel").hidden) return undefined;
  const command = commands.find((button) => button.ariaKeyShortcuts === letter);
  return letter === "r" ? reset : command && (() => command.click());
}

document.addEventListener("keydown", (event) => {
  const action = shortcut(event);
  if (action) event.preventDefault();
  action?.();
});

style.colorScheme = preferences.get("theme") ?? "";
speed.value = memory.get("speed") ?? speed.value;
setSpeed();
program.holdTo(exercises.chosen);
world.onChange();
document.body.inert = false;
