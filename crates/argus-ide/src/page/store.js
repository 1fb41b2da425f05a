// Every version of every program and world, in IndexedDB.
//
// Nothing is ever deleted, and a tab rewrites only the version that it is in the middle of typing.
// The present program of a desk is just its newest version, so no tab can overwrite another's work.

import { SITE, storedUnder } from "./preferences.js";

/**
 * This is a stored format: fields may be added, but none may change its meaning.
 * @typedef {object} Version
 * @property {string} id
 * @property {string} desk
 * @property {"program" | "world" | "proof"} kind A proof is a program that was verified.
 * @property {number} time In milliseconds. It is below 1000 if it is not known.
 * @property {string} text
 * @property {string} [name] Of a program's file.
 * @property {boolean} [recursion] A program's Allow Recursion box.
 * @property {string} [launch] Stands for the `FILE` that the server had when a program was written.
 * @property {import("./types.js").Edge[]} [beyond] Walls that a world is now too small for.
 * @property {string} [exercise] The version of the exercise that a proof holds for.
 */

const NAME = `argus ${SITE}`;
/** Where a page that closes leaves the versions that IndexedDB has not yet confirmed. */
const UNWRITTEN = `${NAME} unwritten `;

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function result(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

async function openDatabase() {
  const request = indexedDB.open(NAME, 1);
  request.onupgradeneeded = () => {
    const versions = request.result.createObjectStore("versions", { keyPath: "id" });
    versions.createIndex("order", ["desk", "kind", "time"]);
  };
  return result(request);
}

export class Store {
  /** Called when another tab has made the newest version of something. */
  onNews = (/** @type {Version} */ _version) => {};
  /** Called when `isFailing` changes. */
  onHealth = () => {};
  /** Whether there are versions that the browser has refused to keep. */
  isFailing = false;

  /** @type {IDBDatabase | null} */
  #database = null;
  #tabs = new BroadcastChannel(NAME);
  /** @type {Map<string, Version>} */
  #newest = new Map();
  /** @type {Map<string, Version>} */
  #unwritten = new Map();

  /** @param {Version[]} inherited Versions that were kept somewhere else. */
  async open(inherited) {
    this.#tabs.onmessage = ({ data }) => this.#note(data) && this.onNews(data);
    addEventListener("pagehide", () => {
      for (const [id, version] of this.#unwritten) {
        localStorage.setItem(UNWRITTEN + id, JSON.stringify(version));
      }
    });
    this.#database = await openDatabase().catch(() => null);
    this.isFailing = !this.#database;

    const left = storedUnder("localStorage", UNWRITTEN);
    const versions = [...inherited, ...[...left.values()].map((json) => JSON.parse(json))];
    await Promise.all(versions.map((version) => this.#write(version)));
    if (!this.isFailing) for (const id of left.keys()) localStorage.removeItem(UNWRITTEN + id);

    // From the newest version of one desk and kind, jump to the newest of the next.
    for await (const cursor of this.#backwards(null)) {
      this.#note(cursor.value);
      cursor.continue([cursor.value.desk, cursor.value.kind]);
    }
  }

  /**
   * @param {string} desk
   * @param {Version["kind"]} kind
   */
  newest(desk, kind) {
    return this.#newest.get(`${kind} ${desk}`);
  }

  /** Those with any work on them. */
  get desks() {
    return new Set([...this.#newest.values()].map(({ desk }) => desk));
  }

  /**
   * Makes a version the newest. With an `id`, it takes the place of the version that has it.
   * @param {Omit<Version, "id" | "time"> & {id?: string}} fields
   */
  add({ id = crypto.getRandomValues(new Uint32Array(3)).join("-"), ...fields }) {
    // The clock may have been set back.
    const time = Math.max(Date.now(), (this.newest(fields.desk, fields.kind)?.time ?? 0) + 1);
    const version = { ...fields, id, time };
    this.#write(version);
    this.#tabs.postMessage(version);
    return version;
  }

  /**
   * The newest versions that pass a test, newest first.
   * @param {string} desk
   * @param {Version["kind"]} kind
   * @param {number} count
   * @param {(version: Version) => boolean} wanted
   */
  async versions(desk, kind, count, wanted = () => true) {
    const found = new Map();
    const range = IDBKeyRange.bound([desk, kind], [desk, kind, Infinity]);
    for await (const cursor of this.#backwards(range)) {
      if (wanted(cursor.value)) found.set(cursor.value.id, cursor.value);
      if (found.size === count) break;
      cursor.continue();
    }
    for (const version of this.#unwritten.values()) {
      if (version.desk === desk && version.kind === kind && wanted(version)) {
        found.set(version.id, version);
      }
    }
    /** @type {Version[]} */
    const versions = [...found.values()];
    return versions.sort((a, b) => b.time - a.time).slice(0, count);
  }

  /** @param {IDBKeyRange | null} range The caller moves the cursor on. */
  async *#backwards(range) {
    if (!this.#database) return;
    const index = this.#database.transaction("versions").objectStore("versions").index("order");
    const request = index.openCursor(range, "prev");
    for (let cursor; (cursor = await result(request));) yield cursor;
  }

  /**
   * @param {Version} version
   * @returns {boolean} Whether it is the newest.
   */
  #note(version) {
    const isNewest = version.time > (this.newest(version.desk, version.kind)?.time ?? -1);
    if (isNewest) this.#newest.set(`${version.kind} ${version.desk}`, version);
    return isNewest;
  }

  /** @param {Version} version Written along with any that failed before. */
  async #write(version) {
    this.#note(version);
    this.#unwritten.set(version.id, version);
    const batch = this.isFailing ? [...this.#unwritten.values()] : [version];
    const isWritten = await this.#put(batch).catch(() => false);
    for (const each of isWritten ? batch : []) {
      if (this.#unwritten.get(each.id) === each) this.#unwritten.delete(each.id);
    }
    const isFailing = !isWritten || (this.isFailing && this.#unwritten.size > 0);
    if (isFailing === this.isFailing) return;
    this.isFailing = isFailing;
    this.onHealth();
  }

  /**
   * @param {Version[]} versions
   * @returns {Promise<boolean>}
   */
  async #put(versions) {
    if (!this.#database) return false;
    const transaction = this.#database.transaction("versions", "readwrite");
    for (const version of versions) transaction.objectStore("versions").put(version);
    transaction.commit();
    return new Promise((resolve) => {
      transaction.oncomplete = () => resolve(true);
      transaction.onabort = () => resolve(false);
    });
  }
}
