// A desk is where work is done: free play, an exercise, or a shared link. Each has its own program,
// its own world, and their histories.

/** @import { Edge, Exercise, Setup } from "./types.js" */

/**
 * @typedef {{name: string, text: string, recursion: boolean}} Writing A program as it is kept.
 * @typedef {{text: string, beyond: Edge[]}} Plan A world file, and the walls that do not fit in it.
 *
 * @typedef {object} Desk
 * @property {string} id
 * @property {Exercise | undefined} exercise
 * @property {Writing} program What it has before any work is done.
 * @property {Plan} world Likewise.
 */

export const FREE_PLAY = "free";

const FIRST_PROGRAM = `// Press Run, or Step, and watch Argus.
procedure main {
    bark;
    forward;
}
`;
const EMPTY_PROGRAM = "procedure main {\n    \n}\n";

/** @param {string | null | undefined} exercise Its id, or nothing for free play. */
export function deskId(exercise) {
  return exercise ? `exercise/${exercise}` : FREE_PLAY;
}

/**
 * @param {Setup} setup
 * @param {string | null} id Of an exercise. One that is not on offer gives free play.
 * @returns {Desk}
 */
export function ownDesk(setup, id) {
  const exercise = setup.exercises.find((each) => each.id === id);
  const text = exercise ? (exercise.starter ?? EMPTY_PROGRAM) : FIRST_PROGRAM;
  return {
    id: deskId(exercise?.id),
    exercise,
    program: { name: `${exercise?.id ?? "program"}.argus`, text, recursion: false },
    world: { text: (exercise?.layouts[0].scene ?? setup.world).file, beyond: [] },
  };
}

/**
 * @param {Setup} setup
 * @param {import("./link.js").Link} link
 * @returns {Desk}
 */
export function linkDesk(setup, { exercise, program, world }) {
  const id = `link/${digest(JSON.stringify([exercise, program, world]))}`;
  return { ...ownDesk(setup, exercise), id, program, world: { text: world, beyond: [] } };
}

/**
 * @param {Setup} setup
 * @param {string} id Of a desk, whose exercise may no longer be on offer.
 */
export function deskTitle(setup, id) {
  if (id === FREE_PLAY) return "Free play";
  if (id.startsWith("link/")) return `Shared link ${id.slice(5, 9)}`;
  const exercise = setup.exercises.find((each) => deskId(each.id) === id);
  return exercise?.title ?? id.slice(id.indexOf("/") + 1);
}

/** @param {Setup["file"]} file Stood for by a short string, or "" if there is none. */
export function launchOf(file) {
  return file ? digest(JSON.stringify([file.name, file.text])) : "";
}

/**
 * The preference that holds the chosen exercise. Each way of starting the server has its own.
 * @param {Setup["file"]} file
 * @param {string | null} chosen
 */
export function choiceKey(file, chosen) {
  return `choice ${launchOf(file)} ${chosen ?? ""}`;
}

/** @param {string} text Hashed with 64-bit FNV-1a: `crypto.subtle` is missing over plain HTTP. */
export function digest(text) {
  let hash = 0xcbf29ce484222325n;
  for (const byte of new TextEncoder().encode(text)) {
    hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  }
  return hash.toString(36);
}
