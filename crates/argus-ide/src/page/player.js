// Plays a run, forwards and backwards, from frames that it fetches a stretch at a time.

import { ask } from "./api.js";

/** @import { Draft, Frame, Trace } from "./types.js" */
/** @typedef {{program: Draft, world: string}} Subject What is run or verified. */
/** @typedef {{index: number, frame: Frame, names: string[]}} Moment */

const FRAMES_FETCHED = 400;
const THE_END = Number.MAX_SAFE_INTEGER;
/** Time beyond this between two paints, as in a hidden tab, is not made up for. */
const LONGEST_TICK_SECONDS = 0.25;

/** One program from one start. */
class Run {
  #subject;
  /** @type {Trace} */
  #trace = { from: 0, frames: [], names: [] };

  /** @param {Promise<Subject>} subject */
  constructor(subject) {
    this.#subject = subject;
  }

  /**
   * The frame with this index, or the last if the run is shorter.
   * @param {number} wanted
   * @param {AbortSignal} signal
   * @returns {Promise<Moment>}
   */
  async moment(wanted, signal) {
    const known = this.#find(wanted);
    if (known) return known;
    const isBack = wanted < this.#trace.from;
    const from = isBack ? Math.max(wanted - FRAMES_FETCHED + 1, 0) : wanted;
    const request = { ...(await this.#subject), from, count: FRAMES_FETCHED };
    this.#trace = await ask("trace", request, signal);
    return this.moment(wanted, signal);
  }

  /** @param {number} wanted */
  #find(wanted) {
    const { from, frames, names } = this.#trace;
    const index = frames.at(-1)?.ending ? Math.min(wanted, from + frames.length - 1) : wanted;
    const frame = frames[index - from];
    return frame && { index, frame, names };
  }
}

export class Player {
  /** Called when the status or the moment changes. */
  onChange = () => {};
  /** Statements a second. Infinity goes straight to the end. */
  rate = 1;
  /** @type {"idle" | "running" | "paused" | "stopped" | "ended"} */
  status = "idle";
  /** @type {Moment | null} */
  moment = null;

  #subject;
  /** @type {Run | null} */
  #run = null;
  /** The frame to be shown. Quick steps add up here while it is on its way. */
  #wanted = 0;
  /** @type {Run | null} */
  #fetching = null;
  /** Calls off the request for frames, which near the end of a long run can take seconds. */
  #request = new AbortController();
  /** Counts the user's orders, so that a playing loop can tell that it has been overruled. */
  #order = 0;

  /** @param {() => Promise<Subject>} subject What a new run is of. */
  constructor(subject) {
    this.#subject = subject;
  }

  get isLive() {
    return this.status === "running" || this.status === "paused";
  }

  async play() {
    if (!this.isLive) this.#begin();
    const order = this.#become("running");
    const overruled = () => order !== this.#order;
    await this.#catchUp();
    // The statements that are owed; a fraction waits for the next paint.
    let [due, then] = [0, performance.now()];
    while (!overruled()) {
      await new Promise(requestAnimationFrame);
      if (overruled()) return;
      const seconds = Math.min((performance.now() - then) / 1000, LONGEST_TICK_SECONDS);
      then = performance.now();
      due = this.rate === Infinity ? THE_END : due + this.rate * seconds;
      if (due < 1) continue;
      this.#wanted = Math.min(this.#wanted + Math.floor(due), THE_END);
      due %= 1;
      await this.#catchUp();
    }
  }

  pause() {
    if (this.status === "running") this.#halt("paused");
  }

  /** Ends the run, and leaves the world as it is. */
  stop() {
    if (this.isLive) this.#halt(this.moment ? "stopped" : "idle");
  }

  async step() {
    this.pause();
    if (this.status === "ended") return;
    if (this.isLive) this.#wanted++;
    else this.#begin();
    this.#become("paused");
    await this.#catchUp();
  }

  async back() {
    this.pause();
    if (!this.moment || this.#wanted === 0) return;
    this.#wanted--;
    this.#become("paused");
    await this.#catchUp();
  }

  /** Forgets the run. */
  clear() {
    if (this.status === "idle") return;
    this.#run = this.moment = null;
    this.#request.abort();
    this.#become("idle");
  }

  #begin() {
    this.#run = new Run(this.#subject());
    this.moment = null;
    this.#wanted = 0;
  }

  /** @param {Player["status"]} status */
  #halt(status) {
    this.#wanted = this.moment?.index ?? 0;
    this.#request.abort();
    this.#become(status);
  }

  /** @param {Player["status"]} status */
  #become(status) {
    this.status = status;
    this.onChange();
    return ++this.#order;
  }

  /** Shows the wanted frame, which may change while it is being fetched. */
  async #catchUp() {
    const run = this.#run;
    if (!run || this.#fetching === run) return;
    this.#fetching = run;
    try {
      while (run === this.#run && this.isLive && this.moment?.index !== this.#wanted) {
        const wanted = this.#wanted;
        const { signal } = (this.#request = new AbortController());
        const moment = await run.moment(wanted, signal).catch((error) => {
          if (!signal.aborted) throw error;
        });
        if (!moment || signal.aborted || wanted !== this.#wanted) continue;
        this.moment = moment;
        if (moment.frame.ending) this.#halt("ended");
        else this.onChange();
      }
    } catch (error) {
      if (run !== this.#run) return;
      this.clear();
      throw error;
    } finally {
      if (this.#fetching === run) this.#fetching = null;
    }
  }
}
