// The world outside a run. Only arranging and loading change its start, so Reset always has it to go back to.

import { ask } from "./api.js";

/** @import { Change, Pose, Scene } from "./api.js" */

export class World {
  /** Called after every change. */
  onChange = () => {};
  /** @type {string | null} Why the last command by hand was illegal. */
  crash = null;

  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();

  /** @param {Scene} scene */
  constructor(scene) {
    /** What Reset puts back. */
    this.start = scene;
    /** The start after the commands given by hand. A run begins here. */
    this.here = scene;
  }

  /** @param {Scene} scene */
  load(scene) {
    return this.#inTurn(async () => this.#set(scene, scene));
  }

  reset() {
    return this.#inTurn(async () => this.#set(this.start, this.start));
  }

  /** @param {Pose} pose Where a run has left things, to carry on from by hand. */
  adopt(pose) {
    this.here = { ...this.here, pose };
  }

  /** @param {string} command */
  drive(command) {
    return this.#inTurn(async () => {
      const { world, crash } = await changed(this.here, { command });
      this.#set(this.start, world, crash);
    });
  }

  /**
   * Moves Argus, the bone or the door, and makes the result the start.
   * @param {(pose: Pose) => Change} change
   */
  arrange(change) {
    return this.#inTurn(async () => {
      const { world } = await changed(this.here, change(this.here.pose));
      this.#set(world, world);
    });
  }

  /** @param {Change} change To the walls or the size, which the start shares. */
  build(change) {
    return this.#inTurn(async () => {
      const start = (await changed(this.start, change)).world;
      const here = this.here === this.start ? start : (await changed(this.here, change)).world;
      this.#set(start, here);
    });
  }

  /**
   * The world file, once the changes under way are in it.
   * @param {Pose} [pose] In place of the present one.
   */
  file(pose) {
    return this.#inTurn(async () => {
      const question = { world: this.here.file, pose: pose ?? this.here.pose };
      return (await ask("world", question)).world.file;
    });
  }

  /**
   * @param {Scene} start
   * @param {Scene} here
   * @param {string | null} crash
   */
  #set(start, here, crash = null) {
    Object.assign(this, { start, here, crash });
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

/**
 * @param {Scene} scene
 * @param {Change} change
 */
function changed({ file, pose }, change) {
  return ask("world", { world: file, pose, change });
}
