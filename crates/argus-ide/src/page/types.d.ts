// Made from the Rust types by `UPDATE_TYPES=1 cargo test -p argus-ide --features hood`. Do not edit.

/** The request and the reply of each route. */
export type Routes = {
  setup: [null, Setup];
  world: [WorldRequest, WorldReply];
  check: [Draft, Check];
  trace: [TraceRequest, Trace];
  verify: [VerifyRequest, Verification];
  archive: [Array<Submission>, Array<number>];
  listing: [ListingRequest, Listing];
};

/**
 * Where the bone is.
 */
export type BoneSummary = [number, number] | string;

export type Cell = [number, number];

export type Change = { "command": string } | { "argus": Cell } | { "bone": Cell | null } | { "edge": Edge } | { "size": [number, number] };

export type Check = {
/**
 * Where each token is, and the class that colours it.
 */
tokens: Array<[[number, number], string]>, problems: Array<Problem>, };

/**
 * A program as the page sends it.
 */
export type Draft = { text: string,
/**
 * The "Allow Recursion" box, which an exercise overrules.
 */
recursion: boolean, exercise: string | null, };

/**
 * One function's graph.
 */
export type Drawing = { title: ListingLine, size: [number, number], blocks: Array<DrawnBlock>, edges: Array<DrawnEdge>, };

export type DrawnBlock = { corner: [number, number], size: [number, number], lines: Array<ListingLine>, isCold: boolean, isLoopHeader: boolean, loopDepth: number, };

export type DrawnEdge = {
/**
 * A start, and then three points for each cubic curve.
 */
points: Array<[number, number]>, label: string, isBackEdge: boolean, };

export type Edge = [Cell, Side];

export type Ending = { outcome: string, headline: string, reason: string,
/**
 * The requirements that the run did not meet. Null unless it finished, from a start of an exercise.
 */
missed: Array<string> | null, };

export type Exercise = { id: string,
/**
 * Changes when the exercise's file does.
 */
version: string, title: string, statement: string, hints: Array<string>, starter: string | null, recursion: boolean, requirements: Array<Requirement>, starts: number, layouts: Array<Layout>, };

/**
 * The starts that fail for one cause, and the simplest of them.
 */
export type FailureSummary<R> = {
/**
 * How many starts fail for this cause.
 */
count: number,
/**
 * How the run ended.
 */
outcome: string,
/**
 * Where, unless it finished.
 */
line: number | null,
/**
 * What is wrong.
 */
reason: string,
/**
 * The index of the start's layout.
 */
layout: number,
/**
 * The start.
 */
start: StartSummary,
/**
 * What replays the run.
 */
replay: R, };

export type Fix = { range: [number, number], replacement: string, };

/**
 * The moment before a statement is carried out, or the end of the run.
 */
export type Frame = { pose: Pose, actions: number,
/**
 * The procedure and line of the statement, then of each call in progress, the latest first.
 */
stack: Array<[number, number]>,
/**
 * How long the stack is in full.
 */
depth: number, statement: string | null,
/**
 * What the statement's condition is about to give.
 */
answer: boolean | null, ending: Ending | null, };

export type Layout = { name: string,
/**
 * With the start that is easiest to think about.
 */
scene: Scene, };

/**
 * The largest files, in bytes.
 */
export type Limits = { program: number, world: number, };

export type Listing = { lines: Array<ListingLine>,
/**
 * For `cfg`, in place of lines.
 */
drawings: Array<Drawing>,
/**
 * The triple that it is for.
 */
target: string, };

export type ListingLine = {
/**
 * The class that colours it.
 */
kind: string, text: string, note: string,
/**
 * Its line of the source, if any, and then those of the inlined calls that led there.
 */
sources: Array<number>, };

export type ListingRequest = { program: Draft, stage: Stage,
/**
 * A triple, or just its processor. With none, it is that of `argusc serve`, or else x86-64.
 */
target: string | null,
/**
 * As `-O0`.
 */
plain: boolean, guards: boolean,
/**
 * Whether a graph has every block with its instructions, or just an outline.
 */
details: boolean, };

/**
 * A state, with what the page says about it.
 */
export type Pose = { at: Cell, facing: Side,
/**
 * Null while Argus holds it.
 */
bone: Cell | null, door: string,
/**
 * The tests that are true.
 */
holds: Array<string>, description: string, };

export type Problem = { severity: "error" | "warning", message: string, line: number, range: [number, number], label: string, related: Array<Related>, help: string | null, fix: Fix | null, };

export type ProgramFile = { name: string, text: string, };

export type Related = { line: number, label: string, };

export type Requirement = { text: string, points: number, };

/**
 * How a program did on one requirement.
 */
export type RequirementSummary = {
/**
 * The requirement as a sentence.
 */
text: string,
/**
 * The starts from which the program finished and met it.
 */
met: number,
/**
 * The points earned.
 */
points: number,
/**
 * The points that it is worth.
 */
out_of: number, };

/**
 * A world with a start: its file, and all that there is to draw.
 */
export type Scene = { file: string, size: [number, number], walls: Array<Edge>, house: Array<Cell>, houseWalls: Array<Edge>, doorway: Edge, pose: Pose, };

export type Setup = { file: ProgramFile | null,
/**
 * The title of the course.
 */
course: string, exercises: Array<Exercise>,
/**
 * The id of the exercise to begin with.
 */
chosen: string | null,
/**
 * The usual world.
 */
world: Scene, limits: Limits, };

/**
 * A heading, as a world file spells it.
 */
export type Side = "north" | "east" | "south" | "west";

/**
 * Named as for `argusc dump --emit`.
 */
export type Stage = "tokens" | "ast" | "clif" | "passes" | "clif-opt" | "cfg" | "regalloc" | "asm";

/**
 * A state, with the size of its world.
 */
export type StartSummary = { size: [number, number], at: [number, number], facing: string, bone: BoneSummary, door: string, };

export type Submission = { exercise: string, text: string, };

/**
 * A [`Verification`] in numbers and words. `R` is how a front end replays a failing start.
 */
export type Summary<R> = {
/**
 * How many starts the exercise has.
 */
starts: number,
/**
 * How many of them passed.
 */
passed: number,
/**
 * How many were left when the budget ran out.
 */
unrun: number,
/**
 * Steps taken, over all starts.
 */
steps: number,
/**
 * The points earned.
 */
points: number,
/**
 * The points of a pass.
 */
out_of: number,
/**
 * The goal, in order.
 */
requirements: Array<RequirementSummary>,
/**
 * One for each cause, that with the simplest start first.
 */
failures: Array<FailureSummary<R>>,
/**
 * Branches that no start takes.
 */
untaken: Array<UntakenBranch>, };

/**
 * Consecutive frames. If the run ends before the first that was asked for, this is its last frame.
 */
export type Trace = { from: number, frames: Array<Frame>, names: Array<string>, };

export type TraceRequest = { program: Draft, world: string, from: number, count: number, };

/**
 * A condition that was asked, and never gave one of its answers.
 */
export type UntakenBranch = { line: number, never: boolean, };

export type Verdict = "verified" | "failed" | "unfinished";

export type Verification = { verdict: Verdict,
/**
 * Of the exercise, if there is one.
 */
version: string | null,
/**
 * Null if the world has too many starts to begin on.
 */
summary: Summary<Scene> | null,
/**
 * How many causes of failure there are, listed or not.
 */
causes: number, };

export type VerifyRequest = { program: Draft,
/**
 * With no exercise, the program must finish from every state of this world.
 */
world: string, };

export type WorldReply = { scene: Scene, beyond: Array<Edge>,
/**
 * Why a command was illegal.
 */
crash: string | null,
/**
 * The layout of the exercise that has this start, if any has.
 */
layout: number | null, };

export type WorldRequest = { world: string,
/**
 * The walls that the world has become too small for. They come back when it grows.
 */
beyond?: Array<Edge>,
/**
 * The state to start from, in place of the file's.
 */
pose?: Pose, change?: Change, exercise?: string, };
