// Times the static site's requests in a browser, from the page's question to its answer.
// Run: web/build.sh target/site && CHROMIUM=chromium's path ARGUS_SITE=target/site npm run bench

import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { launch } from "../../tests/browser/browsers.js";
import { StaticHost } from "../../tests/browser/hosts.js";

const ROUNDS = 21;

/** @param {number} count */
function lines(count) {
  const procedure = (/** @type {number} */ n) =>
    `procedure p${n} {\n    if (isClear && !atBone) forward;\n    while (!facingNorth) turn;\n    p${n + 1};\n}\n`;
  const last = count / 5 - 2;
  const middle = Array.from({ length: last }, (_, n) => procedure(n)).join("");
  return `procedure main {\n    bark;\n    forward;\n    p0;\n}\n${middle}procedure p${last} {\n    turn;\n    turn;\n    turn;\n}`;
}

/** @type {(text: string, exercise?: string) => unknown} */
const draft = (text, exercise) => ({ text, recursion: false, exercise });
/** @param {string} id */
const proof = (id) => ({
  program: draft(readFileSync(`examples/argus/${id}.argus`, "utf8"), id),
  world: "",
});

/** @type {[string, string, unknown][]} */
const CASES = [
  ["check 100 lines", "check", draft(lines(100))],
  ["check 1000 lines", "check", draft(lines(1000))],
  ["prove tidy", "verify", proof("tidy")],
  ["prove there-and-back", "verify", proof("there-and-back")],
  ["trace 400 frames", "trace", { program: draft(lines(1000)), world: "", from: 0, count: 400 }],
];

const folder = mkdtempSync(join(tmpdir(), "argus-"));
const [host, browser] = [new StaticHost(folder), await launch()];
await host.start([]);
const page = await browser.newPage();
await page.goto(host.url);
await page.locator("body:not([inert])").waitFor();
console.log(`ready after ${(await page.evaluate(() => performance.now())).toFixed(0)} ms`);
// A user reads the page first, and meanwhile it fills its cache.
await page.waitForTimeout(1500);

console.log(`${"request, in ms".padEnd(22)}   first  median`);
for (const [name, route, request] of CASES) {
  const times = await page.evaluate(
    async ({ module, route, request, rounds }) => {
      const [{ ask }, times] = [await import(module), /** @type {number[]} */ ([])];
      while (times.length < rounds) {
        const start = performance.now();
        const reply = await ask(route, request);
        times.push(performance.now() - start);
        if (reply.problems?.length || reply.causes) throw new Error(JSON.stringify(reply));
      }
      return times;
    },
    { module: `${host.url}api.js`, route, request, rounds: ROUNDS },
  );
  const figures = [times[0], times.toSorted((a, b) => a - b)[ROUNDS >> 1]];
  console.log(name.padEnd(22) + figures.map((time) => time.toFixed(1).padStart(8)).join(""));
}
await browser.close();
await host.stop();
rmSync(folder, { recursive: true });
