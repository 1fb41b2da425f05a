import assert from "node:assert/strict";
import { test } from "node:test";
import { example, open } from "./support.js";

test("a student solves an exercise from start to end", async (t) => {
  const user = await open(t);
  await user.page.locator("#exercise").selectOption("corner-anywhere");
  await user.sees("#statement", "End at (1,1)");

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
  await user.sees("#verification", "Things have changed since this result");
  await user.clicks("Verify");
  await user.sees("#verification", /Verified\s+All 1,248 starts pass/);

  const { name } = await user.saves("program");
  assert.match(user.runsArgusc("verify", name, "--exercise", "corner-anywhere"), /^verified/);
});

test("a teacher's exercise comes chosen, with its walls", async (t) => {
  const files = { "maze.argus": example("maze.argus"), "maze.toml": example("maze.toml") };
  const user = await open(t, ["maze.argus", "--exercise", "maze.toml"], files);
  await user.sees("#statement", "Find the bone in the maze");
  assert.match((await user.saves("world")).text, /"6x4"[^]*"5,3 south"/);
  await user.clicks("Verify");
  await user.sees("#verification", "All 88 starts pass");
});

test("the exercise decides on recursion", async (t) => {
  const user = await open(t, ["--exercise", "there-and-back"]);
  await user.writes(example("there-and-back.argus"));
  await user.clicks("Verify");
  await user.sees("#verification", "Verified");
  await user.page.locator("#exercise").selectOption("corner");
  await user.sees("#problems", "this exercise does not allow recursion");
  assert(await user.page.getByLabel("Allow Recursion").isDisabled());
});
