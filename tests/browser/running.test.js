import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { SERVER_ONLY, example, open } from "./support.js";

const RESET = "Argus is at (2,2) facing west, the bone lies at (4,1), and the door is shut.";

/**
 * A program that finishes after about 2 to the power of `levels` turns.
 * @param {number} levels
 */
function doubling(levels) {
  const calls = Array.from(
    { length: levels },
    (_, n) => `procedure p${n} { p${n + 1}; p${n + 1}; }`,
  );
  return ["procedure main { p0; }", ...calls, `procedure p${levels} { turn; }`].join("\n");
}

test("moving the speed bar while paused leaves it paused, and Stop still works", async (t) => {
  const user = await open(t);
  await user.writes(doubling(22));
  await user.setsSpeed(6);
  await user.clicks("Run");
  await user.sees("#progress", /Running · \d{2,} statements/);
  await user.clicks("Pause");
  await user.sees("#progress", "Paused");
  const paused = await user.page.locator("#progress").innerText();
  for (const notch of [10, 0, 9]) {
    await user.setsSpeed(notch);
    await sleep(300);
    assert.equal(await user.page.locator("#progress").innerText(), paused);
  }
  await user.clicks("Stop");
  await user.sees("#ending", "Stopped before line");
  await sleep(300);
  await user.seesAll("#progress", [paused.replace("Paused", "Stopped")]);

  await user.clicks("Run");
  await user.sees("#progress", "Running");
  await user.clicks("Stop", "Reset");
  await user.sees("#description", RESET);
});

test("while (true) {} at top speed leaves the page responsive and names the loop", async (t) => {
  const user = await open(t);
  await user.writes("procedure main {\n    turn;\n    while (true) {}\n}");
  await user.setsSpeed(10);
  await user.clicks("Run");
  await user.sees("#ending", "Never ends at line 3, while (true): this loop keeps coming back");
  await user.seesAll("#stack li", ["main line 3 while (true)"]);
  await user.clicks("turn");
  await user.sees("#description", "facing east");
});

test("Stop does not wait for the server, and its request is called off", SERVER_ONLY, async (t) => {
  const user = await open(t);
  await user.writes(doubling(12));
  await user.setsSpeed(10);
  const held = new Promise((resolve) => {
    user.page.route("**/api/trace", (route) =>
      route.request().postDataJSON().from > 0 ? resolve(route) : route.continue(),
    );
  });
  await user.clicks("Run");
  await held;
  const calledOff = user.page.waitForEvent("requestfailed");
  await user.clicks("Stop");
  await user.sees("#progress", "Stopped · 0 statements");
  assert.match((await calledOff).url(), /trace$/);
  await user.sees("#progress", "Stopped · 0 statements");
});

test("Reset after stepping and finishing restores the original start", async (t) => {
  const user = await open(t, ["fetch.argus"], { "fetch.argus": example("fetch.argus") });
  await user.drags("#bone", [3, 3]);
  const start = "Argus is at (2,2) facing west, the bone lies at (3,3), and the door is shut.";
  await user.sees("#description", start);

  await user.clicks("Step", "Step", "Step");
  await user.sees(
    "#description",
    "(1,2) facing west, the bone lies at (3,3), and the door is open",
  );
  await user.setsSpeed(10);
  await user.clicks("Run");
  await user.sees("#ending", "Finished after 14 actions");
  await user.sees("#description", "(3,3) facing west, he holds the bone");
  await user.clicks("Reset");
  await user.sees("#description", start);

  // Nor does driving on by hand from the middle of a run, or building a wall there, move the start.
  await user.clicks("Step", "Step", "Step");
  await user.sees("#description", "(1,2) facing west");
  await user.clicks("turn");
  await user.sees("#description", "(1,2) facing north");
  await user.clicksAt([3.5, 1]);
  await user.clicks("Reset");
  await user.sees("#description", start);
  assert.match((await user.saves("world")).text, /"3,1 east"/);
});

test("main path: the call stack is right in a recursion after several worlds were loaded", async (t) => {
  const user = await open(t);
  await user.writes(example("there-and-back.argus"));
  await user.sees("#problems", "tick Allow Recursion");
  await user.page.getByLabel("Allow Recursion").check();
  await user.sees("#problem-count", "No problems");

  for (const width of [9, 4, 6]) {
    await user.loads(
      "world",
      "w.toml",
      `size = "${width}x3"\n[start]\nat = [1, 1]\nfacing = "east"`,
    );
    await user.sees("#description", `(1,1) facing east, the bone lies at (${width},1)`);
    const calls = Array(width - 1).fill("main line 9");
    // Each cell takes a test, a step forward and a call. Each run is left at its deepest.
    await user.presses(...Array(3 * calls.length + 1).fill("F8"));
    await user.seesAll("#stack li", ["main line 7 if (isClear) is false", ...calls]);
  }
  await user.presses("F8", "F8", "F8");
  await user.seesAll("#stack li", ["main line 10 forward", ...Array(4).fill("main line 9")]);
  await user.presses("Shift+F8");
  await user.seesAll("#stack li", ["main line 13 turn", ...Array(5).fill("main line 9")]);
});

test("Step back goes from the end of a long run, and from a crash", async (t) => {
  const user = await open(t);
  await user.writes(doubling(12));
  await user.setsSpeed(10);
  await user.clicks("Run");
  await user.sees("#ending", "Finished after 4,096 actions");
  await user.clicks("Step back");
  await user.sees("#progress", "Paused · 12,286 statements · 4,095 actions");
  await user.sees("#description", "facing south");

  await user.writes("procedure main {\n    go;\n}\nprocedure go {\n    forward;\n}");
  await user.clicks("Run");
  await user.sees("#ending", "Crashed at line 5, forward: Argus walked into the shut door.");
  assert(await user.page.locator("#cross").isVisible());
  await user.seesAll("#stack li", ["go line 5 forward", "main line 2"]);
  const [band, line] = [await user.box("#current-line"), await user.box("#lines > :nth-child(5)")];
  assert.equal(band.y, line.y);
  await user.clicks("Step back", "Step back");
  await user.seesAll("#stack li", ["main line 2 go"]);
  assert(await user.page.locator("#cross").isHidden());
});

test("a program with errors does not run, and says where to look", async (t) => {
  const user = await open(t);
  await user.writes("procedure main {\n    foward;\n}");
  await user.clicks("Run");
  await user.sees("#notice", "Fix line 2 first");
  await user.seesAll("#run", ["Run"]);
});
