import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, open } from "./support.js";

/** @import { User } from "./support.js" */

const WALK = `procedure main {
    bark;
    while (isClear)
        step;
    turn;
}
procedure step {
    forward;
}
`;
const FIRST = '[aria-label="Listing"]';
const SECOND = '[aria-label="Second listing"]';

/**
 * @param {import("node:test").TestContext} t
 * @param {string} stage
 * @param {import("playwright-core").BrowserContextOptions} options
 */
async function openAt(t, stage, options = {}) {
  const user = await open(t, ["walk.argus"], { "walk.argus": WALK }, options);
  await user.clicks("Under the hood", stage);
  await user.sees(`${FIRST} .hood-note`, "Point at a line");
  return user;
}

/**
 * @param {User} user
 * @param {number} line
 */
async function pointsAt(user, line) {
  const { x, y } = await user.box(`#lines > :nth-child(${line})`);
  await user.page.mouse.move(x + 60, y + 10);
}

/**
 * @param {User} user
 * @param {number} line
 */
function isLit(user, line) {
  return eventually(async () => {
    const band = await user.page.locator("#pointed-line").boundingBox();
    assert.equal(band?.y, (await user.box(`#lines > :nth-child(${line})`)).y);
  });
}

/**
 * @param {User} user
 * @param {string} text
 */
function row(user, text) {
  return user.page.locator(`${FIRST} .row`, { hasText: text }).first();
}

test("every listing is what `argusc dump` prints, for each processor", async (t) => {
  const user = await openAt(t, "Tokens");
  const squeezed = (/** @type {string} */ text) => text.replace(/ +/g, " ").trim();
  /**
   * @param {string} stage
   * @param {string} processor
   */
  const agrees = (stage, processor) => {
    const flags = ["--emit", stage, "--target", `${processor}-unknown-linux-gnu`];
    const printed = user.runsArgusc("dump", "walk.argus", ...flags);
    return eventually(async () => {
      const rows = await user.page.locator(`${FIRST} .row`).allTextContents();
      assert.equal(squeezed(rows.join("\n")), squeezed(printed));
    });
  };
  await agrees("tokens", "x86_64");
  await user.clicks("Assembly");
  for (const processor of ["aarch64", "riscv64gc", "x86_64", "s390x"]) {
    await user.page.locator(FIRST).getByLabel("Target").selectOption(processor);
    await agrees("asm", processor);
  }
  const stages = {
    AST: "ast",
    IR: "clif",
    Passes: "passes",
    "Optimised IR": "clif-opt",
    Registers: "regalloc",
  };
  for (const [button, stage] of Object.entries(stages)) {
    await user.clicks(button);
    await agrees(stage, "s390x");
  }
});

test("each stage is tied to the source both ways, and an inlined call lights its body", async (t) => {
  const user = await openAt(t, "AST");
  for (const stage of [
    "Tokens",
    "AST",
    "IR",
    "Passes",
    "Optimised IR",
    "Graph",
    "Registers",
    "Assembly",
  ]) {
    await user.clicks(stage);
    await user.sees(`${FIRST} .hood-note`, "Point at a line");
    await pointsAt(user, 5);
    await user.sees(`${FIRST} .pointed >> nth=0`, "turn");
    await row(user, "bark").hover();
    await isLit(user, 2);
  }
  await user.page.locator(FIRST).getByLabel("Guards").uncheck();
  await pointsAt(user, 4);
  await user.sees(`${FIRST} .pointed >> nth=0`, "8: forward;  (inlined at 4)");
});

test("pointing follows the keys, the wheel and a finger", async (t) => {
  const user = await openAt(t, "AST", { hasTouch: true });
  await user.page.locator(`${FIRST} .listing`).focus();
  await user.presses("ArrowDown", "ArrowDown", "ArrowDown");
  await isLit(user, 3);
  await row(user, "command turn").tap();
  await isLit(user, 5);

  await user.clicks("IR");
  await row(user, "2: bark;").hover();
  await isLit(user, 2);
  const [from, to] = await Promise.all(
    ["2: bark;", "3: while"].map((text) => row(user, text).boundingBox()),
  );
  await user.page.mouse.wheel(0, Number(to?.y) - Number(from?.y));
  await isLit(user, 3);
});

test("main path: two graphs mark their loops, follow a run, and outlast a reload", async (t) => {
  const user = await openAt(t, "Graph");
  const second = user.page.locator(SECOND);
  await user.page.getByLabel("Side by side").check();
  await second.getByRole("button", { name: "Graph" }).click();
  await second.getByLabel("Optimise").uncheck();
  await user.reloads();
  await user.seesAll(`${FIRST} .listing > .heading`, ["main"]);
  await user.seesAll(`${SECOND} .listing > .heading`, ["main", "step"]);
  await user.seesAll(".loop-header .badge", ["loop", "loop"]);
  assert.equal(await user.page.locator(".back-edge").count(), 2);

  await user.clicks("Step");
  for (const pane of [FIRST, SECOND]) await user.sees(`${pane} .current >> nth=0`, "2: bark;");
});

test("an error leaves no listing under other settings, and a crash gives its reason", async (t) => {
  const user = await openAt(t, "IR", { viewport: { width: 830, height: 720 } });
  const target = await user.box(`${FIRST} select:visible`);
  assert(target.x + target.width <= 830);

  await user.writes("procedure main { stroll; }");
  await user.sees(`${FIRST} .hood-note`, "Fix line 1 first");
  await user.sees(`${FIRST} .listing.stale`, "function %main");
  await user.clicks("Assembly");
  await user.sees(`${FIRST} .hood-note`, "Fix line 1 first");
  await user.seesAll(`${FIRST} .row`, []);
  await user.clicks("AST");
  await user.sees(`${FIRST} .listing`, "call stroll");

  await user.writes("procedure main { forward; }");
  await user.clicks("Run");
  await user.sees(".hood-ending", /Crashed at line 1.*door/);
});
