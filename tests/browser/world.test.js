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
  await user.page.locator("#board").focus();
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
  /** @type {(label: string, cells: number) => Promise<void>} */
  const resize = async (label, cells) => {
    await user.page.getByLabel(label).fill(String(cells));
    await user.presses("Enter");
  };
  const world = `size = "9x7"\nwalls = ["8,6 east", "1,1 east"]\n[start]\nat = [9, 7]\nbone = [8, 5]`;
  await user.loads("world", "wide.toml", world);
  await user.sees("#description", "(9,7) facing west, the bone lies at (8,5)");
  await user.clicks("forward");
  await resize("Width", 5);
  await user.sees("#description", "(5,7) facing west, the bone lies at (5,5)");

  // Also in the middle of a run, and for the start that Reset goes back to.
  await user.writes("procedure main { turn; forward; forward; }");
  await user.clicks("Step", "Step", "Step");
  await user.sees("#description", "(5,6) facing north");
  await resize("Height", 3);
  await user.sees("#description", "(5,3) facing west, the bone lies at (5,3)");
  await resize("Width", 4);
  await user.clicks("Reset");
  await user.sees("#description", "(4,3) facing west, the bone lies at (4,3)");
  await eventually(async () => {
    const grass = await user.box(".grass");
    for (const { x, y, width, height } of [await user.box("#argus"), await user.box("#bone")]) {
      assert(x > grass.x && x + width < grass.x + grass.width);
      assert(y > grass.y && y + height < grass.y + grass.height);
    }
  });
  assert.match((await user.saves("world")).text, /walls = \[\s+"1,1 east",\s+\]/);

  await resize("Width", 2);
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
  await user.page.locator("#board").focus();
  await user.presses("ArrowRight", "ArrowDown");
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
  await eventually(async () => {
    const [board, { x, y }] = [await user.box("#board"), await user.box("#argus")];
    assert(x > board.x && x < board.x + board.width && y > board.y && y < board.y + board.height);
  });
});
