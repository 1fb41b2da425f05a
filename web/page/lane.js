// A worker and its queue. Work that is called off ends at once, because the worker is ended with it.

import { Refusal } from "./refusal.js";

/** @typedef {Record<string, string>} Files The texts of the course's files, by their paths. */

export class Lane {
  #load;
  /** @type {Worker | null} */
  #worker = null;
  /** @type {Files | null} Those that the worker has opened. */
  #files = null;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();

  /** @param {() => Promise<WebAssembly.Module>} module */
  constructor(module) {
    this.#load = module;
  }

  /**
   * @param {Files} files
   * @param {string} route
   * @param {unknown} request
   * @param {AbortSignal} [signal]
   */
  send(files, route, request, signal) {
    const done = this.#queue.then(async () => {
      const module = await this.#load();
      if (this.#files !== files) await this.#call(module, "open", files, signal);
      this.#files = files;
      return this.#call(module, route, request, signal);
    });
    this.#queue = done.catch(() => {});
    return done;
  }

  /**
   * @param {WebAssembly.Module} module
   * @param {string} route
   * @param {unknown} request
   * @param {AbortSignal} [signal]
   * @returns {Promise<any>}
   */
  async #call(module, route, request, signal) {
    signal?.throwIfAborted();
    const first = this.#worker ? {} : { module };
    const worker = (this.#worker ??= new Worker(new URL("worker.js", import.meta.url)));
    let abort = () => {};
    /** @type {{outcome: string, text: string}} */
    const { outcome, text } = await new Promise((resolve) => {
      abort = () => resolve({ outcome: "aborted", text: "" });
      signal?.addEventListener("abort", abort);
      worker.onmessage = ({ data }) => resolve(data);
      worker.onerror = () => resolve({ outcome: "failed", text: "its worker did not load" });
      worker.postMessage({ ...first, route, request: JSON.stringify(request) });
    });
    signal?.removeEventListener("abort", abort);
    if (outcome === "answered") return JSON.parse(text);
    if (outcome === "refused") throw new Refusal(text);

    worker.terminate();
    this.#worker = this.#files = null;
    signal?.throwIfAborted();
    throw new Refusal(`this browser could not do that: ${text}`);
  }
}
