// Opens what version 0.1 kept: one program and one world for each way of starting the server, under
// `argus/FIELD/[FILE, EXERCISE]`. The entries are only read, so doing this twice changes nothing.

import { choiceKey, deskId, digest, launchOf } from "./desks.js";
import { baseName } from "./files.js";
import { SITE, prefer, preference, storedUnder } from "./preferences.js";

/** @import { Setup } from "./types.js" */
/** @import { Version } from "./store.js" */

/** @param {string | null} name A built-in name, or the path of a file. */
const exerciseId = (name) => name && baseName(name).replace(/(?<=.)\.[^.]*$/, "");

/**
 * The work that was kept, as versions older than any other. Preferences are carried over on the way.
 * @param {Setup} setup
 * @returns {Version[]}
 */
export function inheritFormat1(setup) {
  if (SITE !== "/") return [];
  const theme = storedUnder("localStorage", "argus/theme/").get("");
  if (theme && preference("theme") === null) prefer("theme", theme);
  /** @type {Version[]} */
  const versions = [];
  // A tab's own entries came before those that all tabs share.
  for (const storage of /** @type {const} */ (["sessionStorage", "localStorage"])) {
    const entries = storedUnder(storage, "argus/");
    for (const scope of storedUnder(storage, "argus/text/").keys()) {
      const field = (/** @type {string} */ name) => entries.get(`${name}/${scope}`);
      const [path, startedWith] = JSON.parse(scope);
      const file = path === null ? null : { name: path, text: field("original") ?? "" };
      const exercise = exerciseId(field("exercise") ?? startedWith);
      const isPresent =
        path === (setup.file?.name ?? null) && exerciseId(startedWith) === setup.chosen;
      const time = 2 * Number(isPresent) + Number(storage === "sessionStorage");

      /** @type {(kind: Version["kind"], text: string) => Version} */
      const version = (kind, text) => {
        const id = `format 1 ${digest(JSON.stringify([storage, scope, kind, text]))}`;
        return { id, desk: deskId(exercise), kind, time, text };
      };
      versions.push({
        ...version("program", field("text") ?? ""),
        name: field("name"),
        recursion: field("recursion") === "true",
        launch: launchOf(file),
      });
      const [world, speed] = [field("world"), field("speed")];
      if (world && world !== field("usual world")) versions.push(version("world", world));

      const choice = choiceKey(file, exerciseId(startedWith));
      if (preference(choice) === null)
        prefer(choice, exercise ?? "", { thisTabOnly: file !== null });
      if (isPresent && speed && preference("speed") === null) prefer("speed", speed);
    }
  }
  return versions;
}
