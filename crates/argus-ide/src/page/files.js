// Files that the user picks or downloads.

import { make } from "./dom.js";
import { Refusal } from "./refusal.js";

/**
 * Unlike `blob.text()`, this heeds a byte-order mark, as `argusc` does.
 * @param {string} name
 * @param {Blob} blob
 * @returns {Promise<string>}
 */
export function readText(name, blob) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(new Refusal(`cannot read \`${name}\``));
    reader.readAsText(blob);
  });
}

/**
 * Lets the user pick a text file. If they cancel, the promise never settles.
 * @param {string} accept
 * @param {number} limit In bytes.
 */
export async function pickFile(accept, limit) {
  const input = Object.assign(make("input", ""), { type: "file", accept });
  /** @type {File} */
  const file = await new Promise((resolve) => {
    input.addEventListener("change", () => input.files?.[0] && resolve(input.files[0]));
    input.click();
  });
  if (file.size > limit) {
    throw new Refusal(`\`${file.name}\` is larger than the limit of ${limit} bytes`);
  }
  return { name: file.name, text: await readText(file.name, file) };
}

/**
 * @param {string} name
 * @param {BlobPart} contents
 */
export function download(name, contents) {
  const href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
  Object.assign(make("a", ""), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {string} path */
export function baseName(path) {
  return path.replace(/.*[\\/]/s, "");
}
