import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, open } from "./support.js";

test("main path: typing is indented, coloured and checked, and a fix can be taken and undone", async (t) => {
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

test("main path: the text survives a reload, a load can be undone, and Save gives it back", async (t) => {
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
  const words = ["title", "statement"].map((key) => `${key} = "${markup}"`).join("\n");
  const exercise = `${words}\nhints = ["1. ${markup}"]\n[goal]\ncondition = "true"`;
  const user = await open(t, ["--exercise", "e.toml"], { "e.toml": exercise });
  const planted = () => user.page.locator(".planted").count();
  await user.sees("#statement", markup);
  await user.clicks("Hint");
  await user.sees("#hints", markup);
  await user.loads("program", `${markup}.argus`, `procedure main { "${markup}"; }`);
  await user.sees("#program-name", markup);
  await user.sees("#lines", markup);
  await user.sees("#problem-count", "error");
  assert.equal(await planted(), 0);

  await user.writes(`procedure main {\n    while ( // ${markup}\n true) turn;\n}`);
  await user.clicks("Step");
  await user.sees("#stack", markup);
  await user.clicks("History");
  await user.sees("#preview", markup);
  assert.equal(await planted(), 0);
});

test("the view comes back from a long line, and follows PageDown", async (t) => {
  const user = await open(t);
  const scrolled = () => user.page.locator("#editor").evaluate((it) => it.scrollLeft);
  await user.writes(`// ${"long ".repeat(60)}`);
  await user.presses("x");
  assert((await scrolled()) > 1000);
  await user.presses("Enter", "y");
  assert.equal(await scrolled(), 0);
  await user.presses("ArrowUp", "End");
  await eventually(async () => assert((await scrolled()) > 1000));
  await user.presses("Home");
  await eventually(async () => assert.equal(await scrolled(), 0));

  await user.writes("// line\n".repeat(200));
  await user.presses("ControlOrMeta+Home", "PageDown", "PageDown", "PageDown", "PageUp", "x");
  const lines = (await user.page.locator("#text").inputValue()).split("\n");
  const line = lines.indexOf("x// line") + 1;
  assert(line > 30 && line < 60, `the caret is on line ${line}`);
  await user.seesWithin(`#lines > :nth-child(${line})`, "#editor");
});

test("main path: Enter opens a block, and Tab indents a thousand lines as one edit", async (t) => {
  const user = await open(t);
  await user.writes("procedure main {\n    while (true) {}\n}");
  await user.presses("ArrowLeft", "ArrowLeft", "ArrowLeft", "Enter", "x");
  await user.has("procedure main {\n    while (true) {\n        x\n    }\n}");

  const text = "turn;\n".repeat(1000);
  await user.loads("program", "long.argus", text);
  await user.has(text);
  // Through the browser's editing commands this took an event, and a layout, for each line.
  await user.page.locator("#text").evaluate((it) => {
    it.addEventListener("input", () => it.setAttribute("data-typed", ""));
    it.focus();
  });
  await user.presses("ControlOrMeta+a", "Tab");
  await user.has("    turn;\n".repeat(1000));
  assert.equal(await user.page.locator("[data-typed]").count(), 0);
  await user.presses("ControlOrMeta+z");
  await user.has(text);
  await user.presses("ControlOrMeta+y");
  await user.has("    turn;\n".repeat(1000));
});

test("a double click on Fix applies one fix", async (t) => {
  const user = await open(t);
  await user.writes("procedure main {\n    foward;\n    foward;\n}");
  await user.sees("#problem-count", "2 errors");
  const { x, y } = await user.box("#problems li > :last-child");
  await user.page.mouse.move(x + 10, y + 10);
  for (const clickCount of [1, 2]) {
    await user.page.mouse.down({ clickCount });
    await user.page.mouse.up({ clickCount });
    await user.sees("#problem-count", "1 error");
  }
  await user.has("procedure main {\n    forward;\n    foward;\n}");
});

test("Escape leaves the editor without ending a paused run", async (t) => {
  const user = await open(t);
  await user.page.locator("#text").focus();
  await user.presses("F8", "F8");
  await user.sees("#progress", "Paused · 1 statement");
  await user.presses("Escape", "Tab");
  assert.equal(await user.page.locator("#text:focus").count(), 0);
  await user.sees("#progress", "Paused");
  await user.presses("Escape");
  await user.sees("#progress", "Stopped");
});
