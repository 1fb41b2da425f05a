import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, example, open } from "./support.js";

test("typing is indented, coloured and checked, and a fix can be taken and undone", async (t) => {
  const user = await open(t);
  const text = user.page.locator("#text");
  await user.writes("// 🐕 naïve\n");
  await user.page.keyboard.type("procedure main {\nif (isClear) foward;\nturn;\n}");
  const typed = "// 🐕 naïve\nprocedure main {\n    if (isClear) foward;\n    turn;\n}";
  assert.equal(await text.inputValue(), typed);
  await user.seesAll("#lines > div", typed.split("\n"));
  await user.seesAll("#numbers", ["1\n2\n3\n4\n5"]);
  await user.seesAll("#lines .keyword", ["procedure", "if"]);
  await user.seesAll("#lines .command", ["turn"]);
  await user.seesAll("#lines .error", ["foward"]);
  await user.sees("#problem-count", "1 error");

  // The coloured copy lies exactly under the real text.
  const word = await user.box("#lines .test");
  await user.page.mouse.click(word.x + 1, word.y + word.height / 2);
  const caret = await text.evaluate((/** @type {HTMLTextAreaElement} */ it) => it.selectionStart);
  assert.equal(caret, typed.indexOf("isClear"));

  await user.clicks("Fix");
  await user.sees("#problem-count", "No problems");
  assert.equal(await text.inputValue(), typed.replace("foward", "forward"));
  await user.presses("ControlOrMeta+z");
  await user.seesAll("#lines .error", ["foward"]);
});

test("the text survives a reload, a load can be undone, and Save gives it back", async (t) => {
  const user = await open(t, ["walk.argus"], { "walk.argus": "procedure main { turn; }" });
  await user.sees("#lines", "procedure main { turn; }");
  const mine = "// Grüße\nprocedure main { bark; }\n";
  await user.writes(mine);
  await user.reloads();
  assert.deepEqual(await user.saves("program"), { name: "walk.argus", text: mine });

  const fromNotepad = Buffer.from("\ufeff// é\r\nprocedure main { drop; }\r\n", "utf16le");
  await user.loads("program", "other.argus", fromNotepad);
  await user.seesAll("#lines > div", ["// é", "procedure main { drop; }", ""]);
  await user.clicks("Undo");
  assert.deepEqual(await user.saves("program"), { name: "walk.argus", text: mine });

  await user.loads("program", "big.argus", " ".repeat(300_000));
  await user.sees("#notice", "larger than the limit");
  await user.sees("#lines", "Grüße");
});

test("users' text is shown as text", async (t) => {
  const markup = "<img src=x class=planted>";
  const exercise = `statement = "${markup}"\n[goal]\ncondition = "true"`;
  const user = await open(t, ["--exercise", "e.toml"], { "e.toml": exercise });
  const planted = () => user.page.locator(".planted").count();
  await user.sees("#statement", markup);
  await user.loads("program", `${markup}.argus`, `procedure main { "${markup}"; }`);
  await user.sees("#program-name", markup);
  await user.sees("#lines", markup);
  await user.sees("#problem-count", "error");
  assert.equal(await planted(), 0);

  await user.writes(`procedure main {\n    while ( // ${markup}\n true) turn;\n}`);
  await user.clicks("Step", "Under the hood", "IR");
  await user.sees("#stack", markup);
  await user.sees("#listing", markup);
  assert.equal(await planted(), 0);
});

test("under the hood, pointing at a line lights up what it became, and the reverse", async (t) => {
  const user = await open(t, ["fetch.argus"], { "fetch.argus": example("fetch.argus") });
  const line = (/** @type {number} */ number) => user.box(`#lines > :nth-child(${number})`);
  /** @param {number} number */
  const isLit = (number) =>
    eventually(async () => {
      assert.equal(
        (await user.page.locator("#pointed-line").boundingBox())?.y,
        (await line(number)).y,
      );
    });
  await user.clicks("Under the hood");
  await user.sees("#listing", "command pickup");
  const stages = { IR: "brif", "Optimised IR": "brif", Assembly: /\bret\b/ };
  for (const [stage, instruction] of Object.entries(stages)) {
    const listed = user.page.waitForResponse("**/api/listing");
    await user.clicks(stage);
    const { lines } = await (await listed).json();
    await eventually(async () => {
      assert.equal(await user.page.locator(".chunk > div").count(), lines.length);
    });
    assert.match(
      String(await user.page.locator("#listing").textContent()),
      new RegExp(instruction),
    );

    const { x, y } = await line(11);
    await user.page.mouse.move(x + 60, y + 10);
    await user.sees("#listing .pointed.source >> nth=0", "11: pickup;");
    await user.page.locator("#listing .source", { hasText: "4: bark;" }).first().hover();
    await isLit(4);
  }

  await user.page.getByLabel("Target").selectOption("s390x-unknown-linux-gnu");
  await user.sees("#listing", "%r15");
  await user.clicks("AST");
  await user.sees("#listing", "command pickup");
  await user.page.locator("#listing").focus();
  await user.presses("ArrowDown", "ArrowDown", "ArrowDown");
  await isLit(5);

  await user.writes("procedure main { drop; }");
  await user.sees("#listing", "command drop");
});

test("Tab reaches every control, and all fit 1280x720 in light and dark", async (t) => {
  const { page } = await open(t);
  const controls = page.locator(":is(button, input, select, textarea, [tabindex]):visible");
  const reached = new Set();
  for (let n = await controls.count(); n > 0; n--) {
    await page.keyboard.press("Escape");
    await page.keyboard.press("Tab");
    reached.add(await controls.evaluateAll((all) => all.findIndex((it) => it.matches(":focus"))));
  }
  assert.deepEqual([...reached], [...Array(await controls.count()).keys()]);

  const backgrounds = new Set();
  for (const colorScheme of /** @type {const} */ (["light", "dark"])) {
    await page.emulateMedia({ colorScheme });
    backgrounds.add(await page.evaluate(() => getComputedStyle(document.body).backgroundColor));
    const overflowing = await page
      .locator("html, .panel, .panel > header, #board")
      .evaluateAll(
        (all) =>
          all.filter((it) => it.scrollWidth > it.clientWidth || it.scrollHeight > it.clientHeight)
            .length,
      );
    assert.equal(overflowing, 0);
  }
  assert.equal(backgrounds.size, 2);
});
