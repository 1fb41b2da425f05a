import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, open } from "./support.js";

test("buttons and keys drive Argus, and a crash shows a cross and the reason", async (t) => {
  const user = await open(t);
  await user.clicks("forward");
  await user.sees("#ending", "Crashed: Argus walked into the shut door.");
  assert(await user.page.locator("#cross").isVisible());

  const shut = await user.box("#door");
  await user.clicks("bark");
  await eventually(async () => assert((await user.box("#door")).width > 2 * shut.width));
  assert(await user.page.locator("#cross").isHidden());

  await user.presses(..."ftftfffp");
  await user.sees("#description", "(4,1) facing east, he holds the bone, and the door is open");
  await user.seesAll("#senses li", ["atX4", "atY1", "facingEast", "atBone", "hasBone"]);
  await user.presses(..."tfd");
  await user.sees("#description", "(4,2) facing south, the bone lies at (4,2)");
  await user.presses("r");
  await user.sees(
    "#description",
    "(2,2) facing west, the bone lies at (4,1), and the door is shut",
  );
});

test("the pointer and the keyboard arrange the same world, which --world reads", async (t) => {
  const user = await open(t);
  const arranged = "(3,3) facing north, the bone lies at (1,1), and the door is open";
  await user.drags("#argus", [3, 3]);
  await user.sees("#description", "Argus is at (3,3)");
  await user.drags("#bone", [0.3, 0.3]);
  await user.sees("#description", "the bone lies at (1,1)");
  await user.page.locator("#argus").click();
  for (const edge of [
    [1.5, 2],
    [3.5, 3],
    [2.5, 1],
    [2.5, 1],
  ])
    await user.clicksAt(edge);
  await user.sees("#description", arranged);
  await user.clicksAt([3.5, 2]);
  await user.sees("#notice", "keep their walls");
  const { text } = await user.saves("world");

  await user.clicks("New world");
  await user.sees("#description", "Argus is at (2,2)");
  await user.clicksAt([1, 1]);
  await user.presses("o", "ArrowDown", "Shift+ArrowRight", "ArrowDown", "ArrowRight", "ArrowRight");
  await user.presses("a", "a", "Shift+ArrowRight");
  await user.sees("#description", arranged);
  assert.equal((await user.saves("world")).text, text);

  await user.writes("procedure main { turn; forward; }");
  await user.saves("program");
  const report = user.runsArgusc("run", "program.argus", "--world", "world.toml");
  assert.match(report, /\(3,3\) facing east, the bone lies at \(1,1\), and the door is open/);
  assert.match(report, /walked into a wall/);

  await user.reloads();
  await user.sees("#description", arranged);
});

test("shrinking the world never leaves the dog or the bone outside it", async (t) => {
  const user = await open(t);
  const world = `size = "9x7"\nwalls = ["8,6 east", "1,1 east"]\n[start]\nat = [9, 7]\nbone = [8, 5]`;
  await user.loads("world", "wide.toml", world);
  await user.sees("#description", "(9,7) facing west, the bone lies at (8,5)");
  await user.clicks("forward");
  await user.resizes("Width", 5);
  await user.sees("#description", "(5,7) facing west, the bone lies at (5,5)");

  // Also in the middle of a run, and for the start that Reset goes back to.
  await user.writes("procedure main { turn; forward; forward; }");
  await user.clicks("Step", "Step", "Step");
  await user.sees("#description", "(5,6) facing north");
  await user.resizes("Height", 3);
  await user.sees("#description", "(5,3) facing west, the bone lies at (5,3)");
  await user.resizes("Width", 4);
  await user.clicks("Reset");
  await user.sees("#description", "(4,3) facing west, the bone lies at (4,3)");
  await eventually(async () => {
    const grass = await user.box("#board .grass");
    for (const { x, y, width, height } of [await user.box("#argus"), await user.box("#bone")]) {
      assert(x > grass.x && x + width < grass.x + grass.width);
      assert(y > grass.y && y + height < grass.y + grass.height);
    }
  });
  assert.match((await user.saves("world")).text, /walls = \[\s+"1,1 east",\s+\]/);

  await user.resizes("Width", 2);
  await user.sees("#notice", "A world is 4x3 to 4096x4096, not 2x3");
  assert.equal(await user.page.getByLabel("Width").inputValue(), "4");
});

test("every door, bone and heading state survives saving and loading", async (t) => {
  const user = await open(t);
  const bones = {
    "the bone lies at (4,1)": [],
    "the bone lies at (2,2)": ["o"],
    "he holds the bone": ["o", "o"],
  };
  for (const [door, doorKeys] of Object.entries({ shut: [], open: ["Shift+ArrowLeft"] })) {
    for (const [bone, boneKeys] of Object.entries(bones)) {
      for (const [turns, facing] of ["west", "north", "east", "south"].entries()) {
        const state = `Argus is at (2,2) facing ${facing}, ${bone}, and the door is ${door}.`;
        await user.clicks("New world");
        await user.page.locator("#board").focus();
        await user.presses(...doorKeys, ...boneKeys, ..."a".repeat(turns));
        await user.sees("#description", state);
        const { name, text } = await user.saves("world");

        await user.loads("world", "other.toml", "[start]\nat = [1, 3]");
        await user.sees("#description", "Argus is at (1,3)");
        await user.loads("world", name, text);
        await user.sees("#description", state);
      }
    }
  }
});

test("a bad world file is refused, with its line, and changes nothing", async (t) => {
  const user = await open(t);
  await user.clicks("turn");
  await user.loads("world", "bad.toml", "[start]\nat = [9, 9]");
  await user.sees("#notice", "Cannot load bad.toml: line 2: (9,9) is outside the 4x3 world");
  await user.sees("#description", "(2,2) facing north");
});

test("the view follows Argus across the largest world", async (t) => {
  const user = await open(t);
  await user.loads(
    "world",
    "huge.toml",
    `size = "4096x4096"\n[start]\nat = [1, 4096]\nfacing = "east"`,
  );
  await user.sees("#description", "(1,4096)");
  await user.writes("procedure main { while (isClear) forward; }");
  await user.setsSpeed(10);
  await user.clicks("Run");
  await user.sees("#description", "(4096,4096)");
  await user.seesWithin("#argus", "#board");
});

test("main path: the start is never where a run or driving by hand has left things", async (t) => {
  const user = await open(t);
  await user.loads("world", "w.toml", 'size = "8x6"');
  await user.sees("#description", "(8,1)");
  await user.drags("#argus", [6, 5]);
  await user.sees("#description", "Argus is at (6,5)");
  await user.writes("procedure main { forward; forward; }");
  await user.setsSpeed(10);
  const runs = async () => {
    await user.clicks("Run");
    await user.sees("#ending", "Finished after 2 actions");
    await user.sees("#description", "Argus is at (4,5)");
  };
  await runs();
  assert.match((await user.saves("world")).text, /at = \[6, 5\]/);

  await user.drags("#bone", [7, 3]);
  await user.sees("#description", "Argus is at (6,5) facing west, the bone lies at (7,3)");
  await runs();
  await user.clicksAt([1.5, 2]);
  await user.sees("#description", /\(6,5\) facing west.*the door is open/);

  await user.presses("t", "f");
  await user.sees("#description", "(6,4) facing north");
  await user.sees("#start-note", "Moved by hand. Run goes from the start.");
  await runs();
  await user.presses("t");
  await user.clicks("Start here");
  await user.page.locator("#start-note").waitFor({ state: "hidden" });
  await user.reloads();
  await user.sees("#description", "(4,5) facing north");
});

test("after barking by hand, a correct program still runs", async (t) => {
  const user = await open(t);
  await user.clicks("bark");
  await user.sees("#description", "the door is open");
  await user.clicks("Run");
  await user.sees("#ending", "Finished after 2 actions");
});

test("in a large world Argus can be found, and the board zooms and scrolls", async (t) => {
  const user = await open(t);
  const board = user.page.locator("#board");
  const scrolled = () => board.evaluate((it) => it.scrollLeft);
  await user.loads("world", "big.toml", 'size = "100x100"\n[start]\nat = [80, 70]');
  await user.sees("#description", "(80,70)");
  await user.reloads();
  await user.seesWithin("#argus", "#board");
  await user.seesWithin("#rulers text:text-is('80')", "#board");
  await user.seesWithin("#rulers text:text-is('70')", "#board");
  for (const button of ["Reset", "Find Argus"]) {
    await board.evaluate((it) => it.scrollTo(0, 0));
    await user.clicks(button);
    await user.seesWithin("#argus", "#board");
  }

  await user.clicksAt([82, 68]);
  await user.presses("o");
  await user.sees("#description", "the bone lies at (82,68)");

  // Dragging the ground scrolls, and builds nothing.
  const [[x, y], before] = [await user.spot([77.5, 72]), await scrolled()];
  await user.page.mouse.move(x, y);
  await user.page.mouse.down();
  await user.page.mouse.move(x + 60, y, { steps: 3 });
  await user.page.mouse.up();
  assert(Math.abs(before - 60 - (await scrolled())) <= 1);
  assert.doesNotMatch((await user.saves("world")).text, /walls/);

  // So does holding a piece at the side.
  await user.page.locator("#argus").hover({ position: { x: 12, y: 8 } });
  await user.page.mouse.down();
  await user.page.mouse.move((await user.box("#board")).x + 2, y, { steps: 3 });
  await eventually(async () => assert((await scrolled()) < before - 500));
  await user.page.mouse.up();
  await user.sees("#description", /Argus is at \([1-6]?\d,72\)/);

  await user.clicks(...Array(6).fill("Zoom out"));
  await user.seesWithin("#board .grass", "#board");
  await user.clicks(...Array(6).fill("Zoom in"));
  await user.seesWithin("#argus", "#board");
});
