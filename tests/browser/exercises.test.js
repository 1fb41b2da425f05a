import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { SITE } from "./hosts.js";
import { SERVER_ONLY, example, open } from "./support.js";

test("main path: a student solves an exercise from start to end", async (t) => {
  const user = await open(t);
  await user.chooses("corner-anywhere");
  await user.sees("#requirements", "end at (1,1)");

  // The first try works from the usual start, but not from the others.
  await user.writes("");
  await user.page.keyboard.type("procedure main {\nbark;\nforward;\nturn;\nforward;\n}");
  await user.setsSpeed(7);
  await user.clicks("Run");
  await user.sees("#ending", "Finished after 4 actions");
  await user.clicks("Verify");
  await user.sees("#verification", /Not yet\s+1,236 of 1,248 starts fail/);
  await user.sees(".failure >> nth=0", "Crashed at line 2: Argus barked, but the door is not");

  await user.clicks("Load start");
  await user.sees("#description", "Argus is at (1,1) facing west");
  await user.clicks("Run");
  await user.sees("#ending", "Crashed at line 2, bark: Argus barked, but the door is not");

  await user.loads("program", "mine.argus", example("corner-anywhere.argus"));
  await user.sees("#verification", "The program has changed since Verify");
  await user.clicks("Verify");
  await user.sees("#verification", /Verified\s+All 1,248 starts pass/);

  const { name } = await user.saves("program");
  assert.match(user.runsArgusc("verify", name, "--exercise", "corner-anywhere"), /^verified/);
});

test("a teacher's exercise comes chosen, with its walls", async (t) => {
  const files = { "maze.argus": example("maze.argus"), "maze.toml": example("maze.toml") };
  const user = await open(t, ["maze.argus", "--exercise", "maze.toml"], files);
  await user.sees("#statement", /maze/i);
  assert.match((await user.saves("world")).text, /"6x4"[^]*"5,3 south"/);
  await user.clicks("Verify");
  await user.sees("#verification", "All 88 starts pass");
});

test("the exercise decides on recursion", async (t) => {
  const user = await open(t, ["--exercise", "there-and-back"]);
  await user.writes(example("there-and-back.argus"));
  await user.clicks("Verify");
  await user.sees("#verification", "Verified");
  await user.chooses("corner");
  await user.writes(example("there-and-back.argus"));
  await user.sees("#problems", "this exercise does not allow recursion");
  assert(await user.page.getByLabel("Allow Recursion").isDisabled());
});

const HOMEWORK = {
  "course.toml": 'title = "Week 1"\nexercises = ["week 1/shut.toml", "corner", "fetch"]',
  "week 1/shut.toml": `title = "Out and shut"
statement = """
Go out, and shut the door:
1. Open the door.
2. Step out, and
   turn round.
3. Shut it.
"""
hints = ["Bark first.", "Two turns face him the other way."]
starter = "procedure main {\\n    bark;\\n}\\n"
sizes = ["4x3", "7x5"]
[goal]
at = [1, 2]
door = "shut"
`,
};
const SHUT = "procedure main { bark; forward; turn; turn; bark; }";

test("main path: a course shows its order, hints, starter code, layouts and requirements", async (t) => {
  const user = await open(t, ["--exercise", "course.toml"], HOMEWORK);
  await user.sees("#course-title", "Week 1");
  await user.seesAll("#exercise option", [
    "Free play",
    "1. Out and shut",
    "2. To the corner",
    "3. Fetch",
  ]);
  await user.seesAll("#statement ol > li", [
    "Open the door.",
    "Step out, and turn round.",
    "Shut it.",
  ]);
  await user.sees("#goal", "from 2 starts in 2 worlds");
  await user.has("procedure main {\n    bark;\n}\n");

  await user.seesAll("#hints > li", []);
  await user.clicks("Hint 1 of 2");
  await user.reloads();
  await user.seesAll("#hints > li", ["Bark first."]);

  await user.page.locator("#layouts button", { hasText: "7x5" }).click();
  await user.sees("#description", "the bone lies at (7,1)");
  await user.sees("#layouts [aria-pressed=true]", "7x5");

  await user.writes("procedure main { bark; forward; }");
  await user.clicks("Verify");
  await user.sees("#requirements .met", "(1,2)");
  await user.sees("#requirements .unmet", "door shut");
  await user.sees("#solved", "0 of 3 solved");

  await user.writes(SHUT);
  await user.seesAll("#requirements :is(.met, .unmet)", []);
  await user.clicks("Verify");
  await user.seesAll(".verdict", ["Verified All 2 starts pass."]);
  await user.sees("#solved", "1 of 3 solved");

  await user.clicks("Starter code");
  await user.has("procedure main {\n    bark;\n}\n");
  await user.seesAll("#exercise [value=shut]", ["1. Out and shut (✓)"]);
});

test("main path: one download holds all the programs, and argusc grade takes it", async (t) => {
  const user = await open(t, ["--exercise", "course.toml"], HOMEWORK);
  await user.writes(`// Zoë\n${SHUT}`);
  await user.chooses("fetch");
  await user.writes(example("fetch.argus"));
  const { name } = await user.downloads("Download all");
  const rows = user
    .runsArgusc("grade", "--exercise", "course.toml", name, "--csv")
    .trim()
    .split("\n");
  assert.equal(rows.length, 1 + 3, rows.join("\n"));
  assert.deepEqual(
    rows.slice(1).map((row) => row.split(",")[1]),
    ["pass", "missing", "pass"],
    rows.join("\n"),
  );
});

test("a run is judged by the goal, and the exercise's world can be restored", async (t) => {
  const user = await open(t, ["--exercise", "corner"]);
  await user.setsSpeed(10);
  await user.writes("procedure main { bark; forward; }");
  await user.clicks("Verify", "Load start", "Run");
  await user.sees(
    "#ending",
    "Finished after 2 actions, but missed the goal: Argus must end at (1,1).",
  );
  assert.equal(await user.page.locator("#caption").getAttribute("data-outcome"), "missed");

  await user.writes(example("corner.argus"));
  await user.clicksAt([1.5, 2]);
  await user.sees("#start-note", "not one of the exercise's starts");
  await user.clicks("Verify", "Run");
  await user.sees(".verdict", "Verified");
  await user.sees("#ending", "Crashed");
  await user.sees("#start-note", "not one of the exercise's starts");
  await user.clicks("Restore world");
  await user.sees(
    "#description",
    "(2,2) facing west, the bone lies at (4,1), and the door is shut",
  );
  await user.clicks("Run");
  await user.sees("#ending", "Finished after 4 actions, and met the goal");
});

test("after choosing an exercise, the keys drive", async (t) => {
  const user = await open(t);
  await user.page.locator("#exercise").focus();
  await user.chooses("corner");
  await user.presses("b", "f", "t");
  await user.sees("#description", "(1,2) facing north");
  assert.equal(await user.page.locator("#exercise").inputValue(), "corner");
});

test("in free play, out of budget is not failing, and a verdict goes with its world", async (t) => {
  const user = await open(t);
  await user.writes("procedure main { while (isClear) forward; }");
  for (const side of [20, 100]) {
    await user.loads("world", "w.toml", `size = "${side}x${side}"`);
    await user.sees("#description", `(${side},1)`);
    await user.seesAll("#verification > *", []);
    await user.clicks("Verify");
    await user.sees(".verdict", "Too large to check here");
    await user.seesAll(".failure", []);
  }
  await user.clicks("New world");
  await user.seesAll("#verification > *", []);
  await user.clicks("Verify");
  await user.sees(".verdict", "All 1,248 starts finish");
});

test("when an exercise's file changes, so do its goal, its verdict and its mark", async (t) => {
  const file = (/** @type {string} */ facing, statement = "") =>
    `statement = "${statement}"\n[goal]\nfacing = "${facing}"`;
  const user = await open(t, ["--exercise", "e.toml"], { "e.toml": file("north") });
  const changes = async (/** @type {string} */ text) => {
    writeFileSync(join(user.folder, "e.toml"), text);
    // A site is looked at again when its tab is come back to.
    if (SITE) await user.page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
  };
  await user.writes("procedure main { turn; }");
  await user.clicks("Verify");
  await user.sees("#solved", /^1 of/);

  await changes(file("east"));
  await user.sees("#requirements", "facing east");
  await user.seesAll("#verification > *", []);
  await user.sees("#solved", /^0 of/);
  await changes("[goal");
  await user.sees("#status", /e\.toml, line 1/i);
  await changes(file("north", "Reworded."));
  await user.sees("#statement", "Reworded.");
  await user.sees("#solved", /^1 of/);
  await user.has("procedure main { turn; }");
});

test(
  "while the server is away nothing is claimed, and after it all works",
  SERVER_ONLY,
  async (t) => {
    const user = await open(t);
    await user.sees("#problem-count", "No problems");
    await user.host.stop();
    await user.writes("procedure main { foward; }");
    await user.sees("#problem-count", "Not checked");
    await user.sees("#status", "The server does not answer");
    await user.host.start([]);
    await user.sees("#problem-count", "1 error");
    await user.clicks("Fix");
    await user.has("procedure main { forward; }");
    await user.sees("#status", "Your work is kept");
  },
);
