// Verify, and its verdict. A verdict is shown only beside the very program and exercise that it is about.

import { ask } from "./api.js";
import { byId, counted, make, onClick, prose, smallButton } from "./dom.js";
import { points } from "./lesson.js";

/** @import { Draft, Exercise, Scene, Verification } from "./types.js" */

/**
 * @typedef {object} Claim What Verify would set out to prove now.
 * @property {string} desk
 * @property {Draft} program
 * @property {Exercise | undefined} exercise
 * @property {Scene} scene
 */

/**
 * Stands for what a program is held to. In free play every start is tried, so only the walls matter.
 * @param {Claim} claim
 * @param {string | null | undefined} version Of the exercise.
 */
function standard({ desk, scene }, version) {
  return JSON.stringify([desk, version ?? [scene.size, scene.walls]]);
}

export class Proof {
  /** Called with a failing start that the user wants to see. */
  onStart = (/** @type {Scene} */ _scene) => {};
  /** Called with each result. */
  onResult = (/** @type {Claim} */ _claim, /** @type {Verification} */ _result) => {};
  /** Called when `isUnderWay` changes. */
  onBusy = () => {};

  #claim;
  #settled;
  /** @type {{claim: Claim, result: Verification} | null} */
  #latest = null;
  /** @type {{claim: Claim, request: AbortController} | null} */
  #underWay = null;
  /** @type {unknown[]} What is on show. */
  #drawn = [];

  /**
   * @param {() => Claim} claim
   * @param {() => Promise<unknown>} settled Resolves once changes to the world have been made.
   */
  constructor(claim, settled) {
    this.#claim = claim;
    this.#settled = settled;
    onClick("verify", () => this.#verify());
  }

  get isUnderWay() {
    return this.#underWay !== null;
  }

  stop() {
    this.#underWay?.request.abort();
    this.#setUnderWay(null);
  }

  /** Brings the verdict into line with the present program, world and exercise. */
  show() {
    const now = this.#claim();
    /** @type {(claim: Claim, version: string | null | undefined) => boolean[]} */
    const compare = (claim, version) => [
      standard(claim, version) === standard(now, now.exercise?.version),
      claim.program.text === now.program.text && claim.program.recursion === now.program.recursion,
    ];
    const pending = this.#underWay?.claim;
    if (pending && compare(pending, pending.exercise?.version).includes(false)) this.stop();

    const latest = this.#latest;
    const [holds, isCurrent] = latest ? compare(latest.claim, latest.result.version) : [];
    const result = holds ? latest?.result : undefined;
    const drawn = [result, isCurrent, byId("requirements").firstChild];
    if (drawn.every((part, n) => part === this.#drawn[n])) return;
    this.#drawn = drawn;
    byId("verification").replaceChildren(...(result ? this.#report(result, isCurrent) : []));
    markRequirements(isCurrent ? result?.summary : null);
  }

  async #verify() {
    await this.#settled();
    if (this.#underWay) return;
    const [claim, request] = [this.#claim(), new AbortController()];
    this.#latest = null;
    this.#setUnderWay({ claim, request });
    this.show();
    try {
      const subject = { program: claim.program, world: claim.scene.file };
      const result = await ask("verify", subject, request.signal);
      this.#latest = { claim, result };
      this.onResult(claim, result);
    } catch (error) {
      if (!request.signal.aborted) throw error;
    } finally {
      if (!request.signal.aborted) this.#setUnderWay(null);
    }
    this.show();
    byId("requirements").scrollIntoView({ block: "nearest" });
  }

  /** @param {{claim: Claim, request: AbortController} | null} underWay */
  #setUnderWay(underWay) {
    this.#underWay = underWay;
    byId("verify").textContent = underWay ? "Verifying…" : "Verify";
    this.onBusy();
  }

  /**
   * @param {Verification} result
   * @param {boolean} isCurrent If not, the failures stay, as they are what is being worked on.
   */
  #report(result, isCurrent) {
    const { failures = [], untaken = [] } = result.summary ?? {};
    const parts = [
      isCurrent ? verdict(result) : make("p", "quiet", "The program has changed since Verify."),
      ...failures.map(({ count, reason, replay }) => {
        const tally = make("span", "quiet", counted(count, "start"));
        const show = smallButton("Load start", () => this.onStart(replay));
        show.title = replay.pose.description;
        const words = make("p", "", ...prose(reason));
        return make("div", isCurrent ? "failure" : "failure stale", words, tally, show);
      }),
    ];
    if (result.causes > failures.length) {
      const more = counted(result.causes - failures.length, "more cause");
      parts.push(make("p", "quiet", `And ${more}.`));
    }
    if (untaken.length && isCurrent) {
      const branches = untaken.map(({ line, never }) => `Line ${line} is never ${never}.`);
      parts.push(make("p", "quiet", branches.join(" ")));
    }
    return parts;
  }
}

/** @param {Verification} result */
function verdict({ verdict, summary, version }) {
  /** @type {(headline: string, detail: string) => HTMLElement} */
  const banner = (headline, detail) =>
    make("p", `verdict ${verdict}`, make("strong", "", headline), " ", ...prose(detail));
  const tooLarge = "Too large to check here";
  if (!summary) return banner(tooLarge, "this world has too many starts. Use a smaller one.");

  const { starts, passed, unrun } = summary;
  const share = (/** @type {number} */ n) =>
    `${n.toLocaleString("en")} of ${counted(starts, "start")}`;
  if (verdict === "verified") {
    const does = version ? "pass" : "finish";
    return banner(
      "Verified",
      starts === 1 ? "the one start passes." : `all ${counted(starts, "start")} ${does}.`,
    );
  }
  if (verdict === "unfinished") {
    return banner(
      tooLarge,
      `${share(passed)} were tried, and none failed. \`argusc verify\` goes further.`,
    );
  }
  const failed = starts - passed - unrun;
  const sentences = [
    failed &&
      (starts === 1
        ? "The one start fails."
        : `${share(failed)} ${failed === 1 ? "fails" : "fail"}.`),
    unrun && `The steps ran out with ${counted(unrun, "start")} still to check.`,
    version && `That earns ${points(summary.points)} of ${counted(summary.out_of, "point")}.`,
  ];
  return banner("Not yet", sentences.filter(Boolean).join(" "));
}

/** @param {Verification["summary"] | undefined} summary */
function markRequirements(summary) {
  [...byId("requirements").children].forEach((row, index) => {
    const [met, starts] = [summary?.requirements[index]?.met, summary?.starts ?? 0];
    const some =
      met && met < starts
        ? `met from ${met.toLocaleString("en")} of ${counted(starts, "start")}`
        : "not met";
    row.className = met === undefined ? "" : met === starts ? "met" : "unmet";
    const words = met === starts ? "met" : some;
    row.querySelector(".tally")?.replaceChildren(met === undefined ? "" : ` (${words})`);
  });
}
