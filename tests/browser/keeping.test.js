import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { SERVER_ONLY, example, open } from "./support.js";

const MAZE = 'size = "6x4"\nwalls = ["1,1 east", "5,2 east", "6,3 south"]';

test("main path: each exercise keeps its own program and world, and the solved ones are marked", async (t) => {
  const user = await open(t);
  await user.writes("// free");
  await user.loads("world", "maze.toml", MAZE);
  await user.sees("#description", "(6,1)");
  await user.chooses("corner");
  await user.writes(example("corner.argus"));
  await user.clicks("Verify");
  await user.sees("#solved", /^1 of/);
  await user.chooses("fetch");
  await user.writes("// fetch");
  await user.reloads();
  await user.has("// fetch");
  await user.sees("#exercise [value=corner]", /✓$/);
  await user.page.locator("#course .solved").click();
  await user.has(example("corner.argus"));
  await user.chooses("");
  await user.has("// free");
  assert.match((await user.saves("world")).text, /"5,2 east"/);
});

test("main path: what Load replaces comes back by Ctrl+Z or History, even after a reload", async (t) => {
  const user = await open(t);
  await user.writes("// typed");
  for (const name of ["one", "two"]) {
    await user.loads("program", `${name}.argus`, `// ${name}`);
    await user.has(`// ${name}`);
  }
  await user.reloads();
  await user.presses("ControlOrMeta+z");
  await user.has("// one");
  await user.presses("ControlOrMeta+z");
  await user.has("// typed");
  await user.sees("#program-name", "program.argus");

  await user.clicks("History");
  await user.page.locator("#versions label", { hasText: "// two" }).click();
  await user.clicks("Restore");
  await user.has("// two");
  await user.sees("#program-name", "two.argus");
});

test("main path: an idle tab follows the other, and never overwrites it", async (t) => {
  const idle = await open(t);
  await idle.writes("// old");
  const busy = await idle.opensTab();
  await busy.has("// old");
  await busy.writes("// new");
  await busy.page.close();
  await idle.has("// new");
  await idle.reloads();
  await idle.has("// new");
});

test("walls outlive shrinking, and a world outlives New", async (t) => {
  const user = await open(t);
  await user.loads("world", "maze.toml", MAZE);
  await user.sees("#description", "(6,1)");
  const walls = async () => (await user.saves("world")).text.match(/\d,\d \w+/g);
  await user.resizes("Width", 5);
  await user.sees("#description", "(5,1)");
  assert.deepEqual(await walls(), ["1,1 east"]);
  await user.reloads();
  await user.resizes("Width", 6);
  assert.deepEqual(await walls(), ["1,1 east", "5,2 east", "6,3 south"]);

  await user.clicks("New world");
  await user.sees("#description", "(4,1)");
  await user.reloads();
  await user.clicks("History", "Worlds");
  await user.page.locator("#versions label", { hasText: "6x4" }).first().click();
  await user.page.locator("#preview .picture").waitFor();
  await user.clicks("Restore");
  assert.deepEqual(await walls(), ["1,1 east", "5,2 east", "6,3 south"]);
});

test("edits of FILE last until it changes, and are then in History", SERVER_ONLY, async (t) => {
  const user = await open(t, ["a.argus"], { "a.argus": "// a", "b.argus": "// b" });
  const restarts = async (/** @type {string} */ file) => {
    await user.host.stop();
    await user.host.start([file]);
  };
  await user.writes("// a, edited");
  await user.chooses("corner");
  const another = await user.opensTab();
  await another.has("// a, edited");
  await another.page.close();
  await user.chooses("");
  await restarts("b.argus");
  await user.has("// b");
  await restarts("a.argus");
  await user.reloads();
  await user.has("// a, edited");
  writeFileSync(join(user.folder, "a.argus"), "// a, changed on disk");
  await restarts("a.argus");
  await user.reloads();
  await user.has("// a, changed on disk");
  await user.presses("ControlOrMeta+z");
  await user.has("// a, edited");
});

test("what version 0.1 kept opens whole", SERVER_ONLY, async (t) => {
  const files = { "walk.argus": "procedure main { turn; }", "maze.toml": example("maze.toml") };
  const user = await open(t, [], files);
  // This is what that version's page wrote in three sittings, each started in another way.
  const kept = JSON.parse(readFileSync("tests/browser/format1.json", "utf8"));
  await user.page.evaluate((entries) => void Object.assign(localStorage, entries), kept);
  await user.reloads();
  await user.has("// Zoë's free play\nprocedure main { main; }");
  await user.sees("#description", "Argus is at (5,4)");
  assert.match((await user.saves("world")).text, /"1,1 east"/);
  assert(await user.page.getByLabel("Allow Recursion").isChecked());
  await user.sees("#pace", "instant");
  assert.equal(await user.page.evaluate(() => document.documentElement.style.colorScheme), "dark");
  await user.writes("// newer");
  await user.reloads();
  await user.has("// newer");

  for (const [args, exercise, name, text] of /** @type {const} */ ([
    [["walk.argus"], "tidy", "walk.argus", "// walk, edited"],
    [["--exercise", "maze.toml"], "maze", "mine.argus", "// my maze"],
  ])) {
    await user.host.stop();
    await user.host.start([...args]);
    await user.reloads();
    await user.has(text);
    await user.sees("#program-name", name);
    assert.equal(await user.page.locator("#exercise").inputValue(), exercise);
  }
});

test("a browser that keeps nothing says so, and still works", async (t) => {
  const user = await open(t);
  await user.page.addInitScript(() => {
    IDBObjectStore.prototype.put = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  });
  await user.reloads();
  await user.writes("// mine");
  await user.sees("#status", "This browser is not keeping your work");
  await user.chooses("corner");
  await user.chooses("");
  await user.has("// mine");
});
