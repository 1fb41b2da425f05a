// The server's questions and answers. Positions in a program are indices into its JavaScript string.

/**
 * @typedef {[x: number, y: number]} Cell
 * @typedef {"north" | "east" | "south" | "west"} Side
 * @typedef {[Cell, Side]} Edge
 * @typedef {[start: number, end: number]} Range
 *
 * @typedef {object} Pose
 * @property {Cell} at
 * @property {Side} facing
 * @property {Cell | null} bone Null while Argus holds it.
 * @property {"open" | "shut"} door
 * @property {string[]} holds The tests that are true.
 * @property {string} description
 *
 * @typedef {object} Scene
 * @property {string} file The text of its world file.
 * @property {[width: number, height: number]} size
 * @property {Edge[]} walls
 * @property {Cell[]} house
 * @property {Edge[]} houseWalls
 * @property {Edge} doorway
 * @property {Pose} pose
 *
 * @typedef {{command: string} | {argus: Cell} | {bone: Cell | null} | {edge: Edge} | {size: number[]}} Change
 * @typedef {{text: string, recursion: boolean, exercise: string | null}} Draft
 * @typedef {{program: Draft, world: string}} Subject What is run or verified.
 *
 * @typedef {object} Problem
 * @property {"error" | "warning"} severity
 * @property {string} message
 * @property {number} line
 * @property {Range} range
 * @property {string} label
 * @property {{line: number, label: string}[]} related
 * @property {string | null} help
 * @property {{range: Range, replacement: string} | null} fix
 *
 * @typedef {{tokens: [Range, string][], problems: Problem[]}} Check
 *
 * @typedef {object} Frame The moment before a statement, or the end of a run.
 * @property {Pose} pose
 * @property {number} actions
 * @property {[procedure: number, line: number][]} stack The latest first, and perhaps not all.
 * @property {number} depth
 * @property {string | null} statement
 * @property {boolean | null} answer
 * @property {{outcome: string, headline: string, reason: string} | null} ending
 *
 * @typedef {{from: number, frames: Frame[], names: string[]}} Trace
 *
 * @typedef {object} Exercise
 * @property {string} name
 * @property {string} statement
 * @property {string[]} goal
 * @property {number} starts
 * @property {boolean} recursion
 * @property {Scene} world
 *
 * @typedef {object} Verification
 * @property {number} starts
 * @property {number} passed
 * @property {number} steps
 * @property {number} causes
 * @property {{count: number, reason: string, world: Scene}[]} failures
 * @property {{line: number, never: boolean}[]} untaken
 *
 * @typedef {{kind: string, text: string, note: string, source_line: number | null}} ListingLine
 *
 * @typedef {object} Setup
 * @property {{name: string, text: string} | null} file
 * @property {string | null} exercise
 * @property {Exercise[]} exercises
 * @property {Scene} world
 * @property {string[]} targets
 * @property {string} architecture
 * @property {{program: number, world: number}} limits
 *
 * @typedef {object} Routes The question and the answer of each route.
 * @property {[null, Setup]} setup
 * @property {[{world: string, pose?: Pose, change?: Change}, {world: Scene, crash: string | null}]} world
 * @property {[Draft, Check]} check
 * @property {[Subject & {from: number, count: number}, Trace]} trace
 * @property {[Subject, Verification]} verify
 * @property {[{program: Draft, stage: string, target: string, guards: boolean}, {lines: ListingLine[]}]} listing
 */

/** Something that cannot be done, with the reason in words for the user. */
export class Refusal extends Error {}

/**
 * @template {keyof Routes} Route
 * @param {Route} route
 * @param {Routes[Route][0]} question
 * @returns {Promise<Routes[Route][1]>}
 */
export async function ask(route, question) {
  const headers = { "content-type": "application/json" };
  const request = { method: "POST", headers, body: JSON.stringify(question) };
  const response = await fetch(`api/${route}`, request).catch(() => {
    throw new Refusal("the server does not answer; start `argusc serve` again");
  });
  if (!response.ok) throw new Refusal(await response.text());
  return response.json();
}

/**
 * Makes a job that never overlaps itself. Calls that come while it runs have it run once more, so
 * however fast the user types, no questions pile up.
 * @param {() => Promise<void>} job
 */
export function oneAtATime(job) {
  let [busy, wanted] = [false, false];
  return async function request() {
    wanted = true;
    if (busy) return;
    [busy, wanted] = [true, false];
    try {
      await job();
    } finally {
      busy = false;
      if (wanted) request();
    }
  };
}
