// The world on the desk. Its start changes only when the user arranges, builds or loads something.
// Every run begins there, Reset goes back there, and Save writes it.

import { Refusal, ask } from "./api.js";

/** @import { Change, Pose, Scene, WorldReply } from "./types.js" */
/** @import { Desk, Plan } from "./desks.js" */
/** @import { Store, Version } from "./store.js" */

/**
 * @param {Pick<Version, "text" | "beyond">} version
 * @returns {Plan}
 */
export function planOf({ text, beyond = [] }) {
  return { text, beyond };
}

export class World {
  /** Called after every change. */
  onChange = () => {};
  /** Called before that when the start has been set. */
  onStart = () => {};
  /** @type {Pose | null} Where driving by hand has left things. It is never kept. */
  driven = null;
  /** @type {string | null} Why the last command by hand was illegal. */
  crash = null;
  /** @type {number | null} The layout of the exercise in which the start is one of the starts. */
  layout = null;
  /** Why `start` is not the desk's world, or "" if it is. */
  fault = "";

  #store;
  #desk;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();

  /**
   * @param {Store} store
   * @param {Desk} desk
   * @param {Scene} scene To show until the desk has been opened.
   */
  constructor(store, desk, scene) {
    this.#store = store;
    this.#desk = desk;
    this.start = scene;
  }

  /** The desk's world, which `start` is drawn from. */
  get plan() {
    return planOf(this.#store.newest(this.#desk.id, "world") ?? this.#desk.world);
  }

  /** @param {Desk} desk Its world is shown afresh. */
  open(desk) {
    return this.#inTurn(async () => {
      this.#desk = desk;
      try {
        this.#show(await this.#ask(this.plan));
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        this.fault = error.message;
        this.onStart();
        this.onChange();
      }
    });
  }

  /** @param {Plan} plan */
  load(plan) {
    return this.#inTurn(async () => this.#keep(await this.#ask(plan)));
  }

  /** @param {(start: Pose) => Change | null} change To the start, the walls or the size. */
  edit(change) {
    return this.#inTurn(async () => {
      this.#keep(await this.#ask(this.plan, { change: change(this.start.pose) ?? undefined }));
    });
  }

  /** @param {Pose} pose */
  startFrom(pose) {
    return this.#inTurn(async () => this.#keep(await this.#ask(this.plan, { pose })));
  }

  reset() {
    return this.#inTurn(async () => {
      this.driven = this.crash = null;
      this.onChange();
    });
  }

  /** @param {string} command */
  drive(command) {
    return this.#inTurn(async () => {
      const pose = this.driven ?? undefined;
      const { scene, crash } = await this.#ask(this.plan, { pose, change: { command } });
      [this.driven, this.crash] = [scene.pose, crash];
      this.onChange();
    });
  }

  /** The world file of the start, once the changes under way are in it. */
  file() {
    return this.#inTurn(async () => this.plan.text);
  }

  /**
   * @param {Plan} plan
   * @param {{pose?: Pose, change?: Change}} more
   */
  #ask({ text, beyond }, more = {}) {
    return ask("world", { world: text, beyond, exercise: this.#desk.exercise?.id, ...more });
  }

  /** @param {WorldReply} reply */
  #keep(reply) {
    const plan = { text: reply.scene.file, beyond: reply.beyond };
    if (JSON.stringify(plan) !== JSON.stringify(this.plan)) {
      this.#store.add({ ...plan, desk: this.#desk.id, kind: "world" });
    }
    this.#show(reply);
  }

  /** @param {WorldReply} reply */
  #show({ scene, layout }) {
    Object.assign(this, { start: scene, layout, driven: null, crash: null, fault: "" });
    this.onStart();
    this.onChange();
  }

  /**
   * Each change builds on the answer to the one before, however fast they come.
   * @template T
   * @param {() => Promise<T>} job
   */
  async #inTurn(job) {
    const done = this.#queue.then(job);
    // The queue goes on after a failure. Being async, this gives the caller a promise of its own,
    // whose failure the page reports if the caller does not.
    this.#queue = done.catch(() => {});
    return done;
  }
}
