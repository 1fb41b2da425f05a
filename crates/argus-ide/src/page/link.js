// Shared links. All that one holds is in its fragment, which a browser sends to no server.

import { Refusal } from "./refusal.js";

/**
 * This is a stored format: fields may be added, but none may change its meaning.
 * @typedef {object} Link
 * @property {import("./desks.js").Writing} program
 * @property {string} world The text of a world file.
 * @property {string | null} exercise
 * @property {{hood: boolean, settings: string}} view
 */

const PREFIX = "#share=";
const MAX_CHARACTERS = 64_000;
const MAX_UNPACKED_BYTES = 1 << 20;
const MAX_NAME_CHARACTERS = 255;

export const DAMAGED = "this link is damaged, or was cut short; ask for it again";

/** @param {Link} link */
export async function writeLink(link) {
  const json = new Blob([JSON.stringify(link)]);
  // The zlib format has a checksum, so a damaged link never opens as another program.
  const packed = new Response(json.stream().pipeThrough(new CompressionStream("deflate")));
  const bytes = Array.from(new Uint8Array(await packed.arrayBuffer()));
  const base64 = btoa(bytes.map((byte) => String.fromCharCode(byte)).join(""));
  const letters = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  if (json.size > MAX_UNPACKED_BYTES || letters.length > MAX_CHARACTERS) {
    throw new Refusal("this is too large for a link; save the program and the world as files");
  }
  return new URL(PREFIX + letters, location.href).href;
}

/**
 * @param {string} fragment
 * @returns {Promise<Link | null>} Null if the fragment is not a shared link's.
 */
export async function readLink(fragment) {
  if (!fragment.startsWith(PREFIX)) return null;
  try {
    const link = JSON.parse(await unpack(fragment.slice(PREFIX.length)));
    const [{ name, text, recursion }, { hood, settings }] = [link.program, link.view];
    const { world, exercise } = link;
    const isSound =
      [name, text, world, exercise ?? "", settings].every((each) => typeof each === "string") &&
      [recursion, hood].every((each) => typeof each === "boolean") &&
      Math.max(name.length, exercise?.length ?? 0) <= MAX_NAME_CHARACTERS;
    if (!isSound) throw new Refusal(DAMAGED);
    const program = { name: name.toWellFormed(), text: text.toWellFormed(), recursion };
    return { program, world: world.toWellFormed(), exercise, view: { hood, settings } };
  } catch (error) {
    throw error instanceof Refusal ? error : new Refusal(DAMAGED);
  }
}

/** @param {string} letters */
async function unpack(letters) {
  const tooLarge = new Refusal("this link is too large to open; ask for the program as a file");
  if (letters.length > MAX_CHARACTERS) throw tooLarge;
  const packed = atob(letters.replaceAll("-", "+").replaceAll("_", "/"));
  const stream = new Blob([Uint8Array.from(packed, (byte) => byte.charCodeAt(0))]).stream();
  const reader = stream.pipeThrough(new DecompressionStream("deflate")).getReader();
  const chunks = [];
  for (let size = 0, read; !(read = await reader.read()).done; chunks.push(read.value)) {
    size += read.value.length;
    if (size > MAX_UNPACKED_BYTES) throw tooLarge;
  }
  return new Blob(chunks).text();
}
