import assert from "node:assert/strict";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { StaticHost } from "./hosts.js";
import { SITE_ONLY, example, open } from "./support.js";

/** @import { User } from "./support.js" */

/** @param {User} user */
const isCached = ({ page }) => page.waitForFunction(() => navigator.serviceWorker.controller);

test("the first load is under 600 KB, and Cranelift waits to be opened", SITE_ONLY, async (t) => {
  const user = await open(t);
  assert(user.host instanceof StaticHost);
  await user.clicks("Verify", "Run");
  await user.sees("#ending", "Finished");
  await isCached(user);
  // The browser's cache serves a file that is asked for twice, on any host that dates its files.
  const files = new Map(user.host.served.map(({ name, body }) => [name, gzipSync(body).length]));
  const bytes = [...files.values()].reduce((sum, each) => sum + each);
  t.diagnostic(`the first load is ${bytes} bytes with gzip`);
  assert(bytes < 600_000 && files.has("argus.wasm") && !files.has("hood.wasm"));

  await user.clicks("Under the hood");
  await user.sees("#hood-panel", "forward");
  assert(user.host.served.some(({ name }) => name === "hood.wasm"));
});

test("main path: after one visit it works offline, with its course", SITE_ONLY, async (t) => {
  const user = await open(t, ["--exercise", "maze.toml"], { "maze.toml": example("maze.toml") });
  await user.page.waitForFunction(() => {
    /** @type {any} */
    const page = window;
    caches.match("maze.toml").then((found) => (page.isKept = found));
    return page.isKept;
  });
  await user.host.stop();
  await user.reloads();
  await user.writes(example("maze.argus"));
  await user.clicks("Verify");
  await user.sees(".verdict", "Verified");
  await user.clicks("Under the hood");
  await user.sees("#hood-panel", "are you offline?");

  await user.host.start([]);
  await user.reloads();
  await user.sees("#hood-panel", "pickup");
  await user.host.stop();
  await user.reloads();
  await user.sees("#hood-panel", "pickup");
});

test("a course that lacks a file says which", SITE_ONLY, async (t) => {
  const user = await open(t);
  writeFileSync(join(user.folder, "course.toml"), '\ufeffexercises = ["gone.toml"]\r\n');
  await user.page.reload();
  await user.sees("#status", "course.toml, line 1: this site has no file gone.toml");
});

test("Stop ends a long proof, and the next one works", async (t) => {
  // This would take minutes: a thousand million steps, each of many statements.
  const exercise = 'steps = 1000000000\n[goal]\ncondition = "true"';
  const user = await open(t, ["--exercise", "e.toml"], { "e.toml": exercise });
  const calls = Array.from({ length: 60 }, (_, n) => `procedure p${n} { p${n + 1}; p${n + 1}; }`);
  await user.writes(
    `${calls.join("\n")} procedure p60 { ${"turn; ".repeat(40)} } procedure main { p0; }`,
  );
  await user.clicks("Verify");
  await user.sees("#verify", "Verifying…");
  await user.clicks("Step");
  await user.sees("#progress", "Paused");
  await user.clicks("Stop");
  await user.seesAll("#verify", ["Verify"]);
  await user.writes("procedure main {}");
  await user.clicks("Verify");
  await user.sees(".verdict", "Verified");
});

test("the page's answers agree with the commands'", async (t) => {
  const user = await open(t);
  /** @type {(route: string, request: unknown) => Promise<any>} */
  const ask = (route, request) =>
    user.page.evaluate(
      async ([module, ...question]) => (await import(String(module))).ask(...question),
      [`${user.host.url}api.js`, route, request],
    );
  const deep = `procedure main { ${"{".repeat(990)} turn; ${"}".repeat(990)} }`;
  const programs = readdirSync("examples/argus").filter((name) => name.endsWith(".argus"));
  for (const text of [deep, ...programs.map(example)]) {
    writeFileSync(join(user.folder, "p.argus"), text);
    const json = (/** @type {string[]} */ ...args) =>
      JSON.parse(user.runsArgusc(...args, "--json"));

    const program = { text, recursion: true, exercise: null };
    const [end] = (await ask("trace", { program, world: "", from: 1e15, count: 1 })).frames;
    const run = json("run", "p.argus", "--allow-recursion");
    assert.equal(end.ending.outcome, run.outcome);
    if (run.outcome !== "endless")
      assert.deepEqual([end.pose.at, end.actions], [run.at, run.actions]);

    const exercise = "there-and-back";
    const { summary } = await ask("verify", { program: { ...program, exercise }, world: "" });
    const proof = json("verify", "p.argus", "--exercise", exercise);
    for (const key of ["passed", "steps", "points", "untaken"])
      assert.deepEqual(summary[key], proof[key]);
  }
});
