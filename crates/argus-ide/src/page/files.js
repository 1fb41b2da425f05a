// What outlives the page: files that the user picks or downloads, and the browser's storage.

import { Refusal } from "./api.js";
import { make, notify } from "./dom.js";

/**
 * Lets the user pick a text file. If they cancel, the promise never settles.
 * @param {string} accept
 * @param {number} limit In bytes.
 * @returns {Promise<{name: string, text: string}>}
 */
export function pickFile(accept, limit) {
  const input = Object.assign(make("input", ""), { type: "file", accept });
  return new Promise((resolve, reject) => {
    input.addEventListener("change", () => {
      const file = input.files?.[0];
      if (!file) return;
      if (file.size > limit) {
        return reject(new Refusal(`\`${file.name}\` is larger than the limit of ${limit} bytes`));
      }
      // Unlike `file.text()`, this heeds a byte-order mark, as `argusc` does.
      const reader = new FileReader();
      reader.onload = () => resolve({ name: file.name, text: String(reader.result) });
      reader.onerror = () => reject(new Refusal(`cannot read \`${file.name}\``));
      reader.readAsText(file);
    });
    input.click();
  });
}

/**
 * @param {string} name
 * @param {string} text
 */
export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  Object.assign(make("a", ""), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {string} path */
export function baseName(path) {
  return path.replace(/.*[\\/]/s, "");
}

/** Named strings that survive a reload. Each tab keeps its own, and a new tab gets the latest. */
export class Memory {
  #scope;
  #hasWarned = false;

  /** @param {string} scope */
  constructor(scope) {
    this.#scope = scope;
  }

  /** @param {string} name */
  get(name) {
    const key = `argus/${name}/${this.#scope}`;
    try {
      return sessionStorage.getItem(key) ?? localStorage.getItem(key);
    } catch {
      return null;
    }
  }

  /**
   * @param {string} name
   * @param {string} value
   */
  set(name, value) {
    const key = `argus/${name}/${this.#scope}`;
    try {
      sessionStorage.setItem(key, value);
      localStorage.setItem(key, value);
    } catch {
      if (!this.#hasWarned) notify("this browser cannot keep your work; save it before you leave");
      this.#hasWarned = true;
    }
  }
}
