// Takes requests to WebAssembly in workers. On the static site this replaces the server's backend.js.

import { readText } from "./files.js";
import { Lane } from "./lane.js";
import { Refusal } from "./refusal.js";

/** @import { Files } from "./lane.js" */

const COURSE = "course.toml";

/**
 * @param {string} path Within the site. No part of it can be taken for a host.
 * @returns {Promise<Blob | null>} Null if there is no such file.
 */
async function fetchFile(path) {
  const url = `./${path.split(/[\\/]/).map(encodeURIComponent).join("/")}`;
  const response = await fetch(url, { cache: "no-cache" }).catch(() => null);
  // Some hosts answer 403 for a file that is not there.
  if (response?.status === 404 || response?.status === 403) return null;
  const blob = response?.ok && (await response.blob().catch(() => null));
  if (!blob) throw new Refusal(`cannot fetch \`${path}\`; are you offline?`);
  return blob;
}

/** @param {string} path Of a module, which is fetched when it is first needed. */
function lazyModule(path) {
  const compile = async () => {
    const blob = await fetchFile(path);
    if (!blob) throw new Refusal(`this site has no file \`${path}\``);
    // Unlike `compileStreaming`, this does not depend on the media type that the host gives.
    return WebAssembly.compile(await blob.arrayBuffer());
  };
  /** @type {Promise<WebAssembly.Module> | null} */
  let module = null;
  return () =>
    (module ??= compile().catch((error) => {
      module = null;
      throw error;
    }));
}

// What can take long has a lane of its own, so that it holds up neither typing nor anything else.
const core = lazyModule("argus.wasm");
const quick = new Lane(core);
/** @type {Record<string, Lane | undefined>} */
const lanes = {
  trace: new Lane(core),
  verify: new Lane(core),
  listing: new Lane(lazyModule("hood.wasm")),
};
/** @type {Files} */
let files = {};

/** Takes up the course in the site's folder, if it has changed and is sound. */
async function fetchCourse() {
  /** @type {Files} */
  const found = {};
  /** @param {string} path */
  const read = async (path) => {
    const blob = await fetchFile(path);
    return blob ? [/** @type {const} */ ([path, await readText(path, blob)])] : [];
  };
  const [[course]] = await Promise.all([read(COURSE), core()]);
  if (course) {
    /** @type {string[]} */
    const paths = await quick.send(files, "course-files", course[1]);
    for (const [path, text] of [course, ...(await Promise.all(paths.map(read))).flat()]) {
      found[path] = text;
    }
  }
  return JSON.stringify(found) === JSON.stringify(files) ? files : found;
}

/**
 * @param {string} route
 * @param {unknown} request
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>}
 */
export async function send(route, request, signal) {
  if (route !== "setup") return (lanes[route] ?? quick).send(files, route, request, signal);
  const latest = await fetchCourse();
  const setup = await quick.send(latest, route, request);
  files = latest;
  return setup;
}

/**
 * Calls `refresh` whenever the exercises may have changed.
 * @param {() => void} refresh
 */
export function watch(refresh) {
  document.addEventListener("visibilitychange", () => document.hidden || refresh());
  // Once offline.js has taken over, fetching the course again puts it in the cache.
  navigator.serviceWorker?.addEventListener("controllerchange", refresh);
  navigator.serviceWorker?.register("offline.js").catch(() => {});
  // Starting the workers now saves the first run and the first proof the wait.
  for (const lane of [lanes.trace, lanes.verify]) {
    lane?.send(files, "world", { world: "" }).catch(() => {});
  }
}
