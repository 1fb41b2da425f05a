// Joins the parts of the page: which desk is open, and what is shown when something changes.

import { Refusal, ask, connection, oneAtATime } from "./api.js";
import { enableArranging } from "./arrange.js";
import { watch } from "./backend.js";
import { Board } from "./board.js";
import { ending, showCaption, showStartNote } from "./caption.js";
import {
  enableKeys,
  enableRunning,
  enableWorld,
  replaceWorld,
  showControls,
  showSize,
} from "./controls.js";
import { Course } from "./course.js";
import { choiceKey, deskId, deskTitle, launchOf, linkDesk, ownDesk } from "./desks.js";
import { byId, closeNotice, notify, onClick, prose } from "./dom.js";
import { Editor } from "./editor.js";
import { baseName } from "./files.js";
import { inheritFormat1 } from "./format1.js";
import { History } from "./history.js";
import { Hood } from "./hood.js";
import { showStack } from "./inspector.js";
import { markLayout, showLesson } from "./lesson.js";
import { DAMAGED, readLink, writeLink } from "./link.js";
import { Player } from "./player.js";
import { prefer, preference } from "./preferences.js";
import { Program, writingOf } from "./program.js";
import { Proof } from "./proof.js";
import { Unreachable } from "./refusal.js";
import { Store } from "./store.js";
import { View } from "./view.js";
import { World, planOf } from "./world.js";

/** @import { Scene } from "./types.js" */
/** @import { Link } from "./link.js" */

const SECONDS_A_MOVE = 0.18;

window.addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof Refusal)) return;
  event.preventDefault();
  notify(event.reason.message);
});

let setup = await ask("setup", null).catch((error) => {
  byId("status").replaceChildren(...prose(`Argus cannot start: ${error.message}`));
  document.body.classList.add("failed");
  document.body.inert = false;
  throw error;
});
/** Why `setup` could not be brought up to date, if it could not. */
let setupFault = "";
/** @type {Link | null} */
let link = null;
let desk = ownDesk(setup, null);

const store = new Store();
await store.open(inheritFormat1(setup));
const editor = new Editor();
const program = new Program(editor, store, desk, setup.limits.program);
const world = new World(store, desk, setup.world);
const board = new Board(world.start);
const player = new Player(async () => ({ program: program.draft, world: await world.file() }));
const course = new Course(store);
const proof = new Proof(
  () => ({ desk: desk.id, program: program.draft, exercise: desk.exercise, scene: world.start }),
  () => world.file(),
);
const versions = new History(store);
const hood = new Hood(editor, () => program.draft);
const view = new View(hood);
const parts = { board, player, program, proof, world };

// Showing

function show() {
  const { status, moment } = player;
  const pose = moment?.frame.pose ?? world.driven ?? world.start.pose;
  const hasGoal = desk.exercise !== undefined;
  const end = ending(player, world, hasGoal);
  board.show(
    world.start,
    pose,
    Math.min(SECONDS_A_MOVE, status === "running" ? 1 / player.rate : 1),
  );
  showCaption(end, pose);
  showStartNote(world, !moment && pose.description !== world.start.pose.description, hasGoal);

  const line = moment?.frame.stack[0]?.[1] ?? null;
  editor.mark("current", line, status === "ended");
  if (line !== null) editor.reveal(line);
  hood.follow({ line, ...end });
  showStack(moment, status);
  showControls(parts);
}

/** What is wrong for as long as it lasts, as a notice is for what has just happened. */
function showStatus() {
  const unkept = "this browser is not keeping your work; save it before you leave";
  const faults = [store.isFailing && unkept, connection.fault || setupFault].filter(Boolean);
  const words = faults.length ? faults : ["your work is kept in this browser as you type"];
  byId("status").replaceChildren(...words.flatMap((each) => prose(`${each}. `)));
  byId("status").classList.toggle("fault", faults.length > 0);
}

/** @param {Scene} scene */
async function loadScene(scene) {
  await replaceWorld(world, { text: scene.file, beyond: [] });
  board.findArgus();
}

function showDesk() {
  const startOver = () => {
    const { program: starter } = ownDesk(setup, desk.exercise?.id ?? null);
    program.replace(starter, "this is the starter code");
  };
  course.open(setup, desk);
  showLesson(desk.exercise, { load: loadScene, startOver });
  byId("new-world").hidden = desk.exercise !== undefined;
  byId("restore-world").hidden = desk.exercise === undefined;
  byId("shared").hidden = link === null;
}

player.onChange = () => {
  if (player.status !== "idle") world.driven = world.crash = null;
  show();
};
world.onStart = () => {
  player.clear();
  showSize(world.start.size);
  markLayout(world.layout);
  proof.show();
};
world.onChange = show;
program.onChange = () => {
  player.clear();
  proof.show();
  course.show();
  hood.refresh();
};
proof.onBusy = () => showControls(parts);
proof.onStart = loadScene;
/** @type {Proof["onResult"]} */
proof.onResult = ({ desk: provedOn, exercise, program: { text } }, { verdict, version }) => {
  if (!exercise || !version) return;
  const isOwn = provedOn === deskId(exercise.id);
  if (verdict === "verified" && isOwn) course.record(exercise.id, version, text);
  if (version !== exercise.version) refresh();
};

// Desks

const choice = () => preference(choiceKey(setup.file, setup.chosen)) ?? setup.chosen;

/** Opens the shared link's desk if there is one, or else that of the chosen exercise. */
async function openDesk() {
  desk = link ? linkDesk(setup, link) : ownDesk(setup, choice());
  showDesk();
  byId("lesson").scrollTo(0, 0);
  await Promise.all([world.open(desk), program.open(desk)]);
  showSize(world.start.size, true);
  board.findArgus();
}

/** @param {string} id Of an exercise, or "" for free play. */
function choose(id) {
  // Whoever starts the server with a file again expects to see that file.
  prefer(choiceKey(setup.file, setup.chosen), id, { thisTabOnly: setup.file !== null });
  if (location.hash) history.pushState(null, "", location.pathname + location.search);
  link = null;
  closeNotice();
  return openDesk();
}

/** Opens what the address names. */
async function followAddress() {
  try {
    link = await readLink(location.hash);
    if (link) {
      await ask("world", { world: link.world }).catch((error) => {
        throw error instanceof Unreachable ? error : new Refusal(DAMAGED);
      });
    }
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    link = null;
    notify(error.message, { stays: true });
  }
  await openDesk();
  view.open(link?.view);
  if (link?.exercise && !desk.exercise) {
    const words = `this link is for the exercise \`${link.exercise}\`, which is not on offer here`;
    notify(words, { stays: true });
  }
}

/**
 * Makes the server's `FILE` the newest program of its desk. If it has been seen before, just as it is
 * now, then the latest edit of it is taken.
 */
async function takeFile() {
  const [{ file, chosen }, launch] = [setup, launchOf(setup.file)];
  program.launch = launch;
  if (!file || (choice() || null) !== chosen) return;
  const home = ownDesk(setup, chosen);
  const [edited] = await store.versions(home.id, "program", 1, (each) => each.launch === launch);
  const newest = store.newest(home.id, "program");
  if (newest?.launch === launch) return;
  const name = baseName(file.name);
  const writing = edited
    ? writingOf(home, edited)
    : { ...writingOf(home, newest), name, text: file.text };
  store.add({ ...writing, desk: home.id, kind: "program", launch });
  if (newest && newest.text !== writing.text)
    notify(`opened \`${name}\`; History has what was here`);
}

/** Catches up with the exercises, and with a server that has been started again. */
const refresh = oneAtATime(async () => {
  const before = setup;
  try {
    const now = await ask("setup", null);
    if (JSON.stringify(now) !== JSON.stringify(setup)) setup = now;
    setupFault = "";
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (!(error instanceof Unreachable)) setupFault = error.message;
  }
  showStatus();
  if (setup === before) return;
  if (choiceKey(setup.file, setup.chosen) !== choiceKey(before.file, before.chosen))
    await takeFile();
  await openDesk();
});

course.onChoose = choose;
addEventListener("hashchange", followAddress);
store.onHealth = showStatus;
/** @type {Store["onNews"]} */
store.onNews = ({ desk: id, kind }) => {
  if (id === desk.id && kind === "program") program.follow();
  if (id === desk.id && kind === "world") world.open(desk);
  course.show();
};
connection.onChange = () => {
  showStatus();
  if (connection.fault) return;
  program.check();
  hood.refresh();
  if (world.fault) world.open(desk);
};

// History and sharing

onClick("show-history", () => versions.open(desk, (id) => deskTitle(setup, id)));
/** @type {History["onRestore"]} */
versions.onRestore = (version) => {
  if (version.kind === "world") replaceWorld(world, planOf(version));
  else program.replace(writingOf(desk, version), "restored");
};

const address = byId("link", HTMLInputElement);
onClick("share", async () => {
  const exercise = desk.exercise?.id ?? null;
  const shared = {
    program: program.writing,
    world: await world.file(),
    exercise,
    view: view.shared,
  };
  address.value = await writeLink(shared);
  byId("copy").textContent = "Copy";
  // Browsers keep the clipboard from pages that come over plain HTTP.
  byId("copy").hidden = !navigator.clipboard;
  byId("sharing", HTMLDialogElement).showModal();
  address.select();
});
onClick("copy", async () => {
  await navigator.clipboard.writeText(address.value);
  byId("copy").textContent = "Copied";
});
onClick("leave-link", () => choose(desk.exercise?.id ?? ""));
onClick("adopt-link", async () => {
  const [writing, plan] = [program.writing, world.plan];
  await choose(desk.exercise?.id ?? "");
  await world.load(plan);
  program.replace(writing, "this is now your own program");
});

// Starting

enableRunning(parts);
enableWorld(parts, setup.limits.world);
enableKeys(parts);
enableArranging(board, {
  scene: () => world.start,
  // If the change is refused, a piece that was dragged goes back.
  edit: (change) => world.edit(change).finally(show),
  redraw: show,
});
onClick("new-world", () => loadScene(setup.world));
onClick("restore-world", () => desk.exercise && loadScene(desk.exercise.layouts[0].scene));

showStatus();
await takeFile();
await followAddress();
if (link || !desk.exercise) view.turnTo("program");
watch(refresh);
document.body.inert = false;
