import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { test } from "node:test";
import { deflateSync } from "node:zlib";
import { example, open } from "./support.js";

const LINK = {
  program: { name: "theirs.argus", text: "// theirs", recursion: false },
  world: "",
  exercise: null,
  view: { hood: false, settings: "" },
};

/** @param {unknown} contents */
const fragment = (contents) =>
  `#share=${deflateSync(JSON.stringify(contents)).toString("base64url")}`;

test("main path: a link holds the program, world, exercise and view, and leaves one's work alone", async (t) => {
  const user = await open(t);
  const theirs = `// 🐕\n${example("corner.argus")}`;
  await user.chooses("corner");
  await user.writes(theirs);
  await user.drags("#bone", [3, 3]);
  await user.sees("#description", "(3,3)");
  await user.clicks("Under the hood");
  const link = await user.shares();
  assert(link.startsWith(`${user.host.url}#share=`));

  await user.clicks("World", "Restore world");
  await user.writes("// mine");
  await user.chooses("");
  const reader = await user.opensTab(link);
  await reader.has(theirs);
  assert(await reader.page.locator("#hood-panel").isVisible());
  await reader.clicks("World", "Verify");
  await reader.sees("#description", "the bone lies at (3,3)");
  await reader.sees("#requirements .met", "(1,1)");
  await reader.sees("#solved", /^0 of/);

  await reader.writes("// theirs, edited");
  await reader.reloads();
  await reader.has("// theirs, edited");
  await reader.clicks("World", "Back to my work");
  await reader.has("// mine");
  await reader.sees("#description", "the bone lies at (4,1)");

  await reader.page.goBack();
  await reader.has("// theirs, edited");
  await reader.clicks("Copy to my work");
  await reader.sees("#notice", "now your own");
  await reader.presses("ControlOrMeta+z");
  await reader.has("// mine");
});

test("all the text in a link stays text", async (t) => {
  const user = await open(t);
  const markup = "<img src=x class=planted>";
  const program = { name: markup, text: markup, recursion: false };
  const view = { hood: false, settings: markup };
  await user.visits(
    user.host.url + fragment({ program, world: `# ${markup}`, exercise: markup, view }),
  );
  for (const place of ["#lines", "#program-name", "#notice"]) await user.sees(place, markup);
  assert.equal(await user.page.locator(".planted").count(), 0);
});

test("a damaged or oversized link gets a message, and changes nothing", async (t) => {
  const user = await open(t);
  await user.writes("// mine");
  const sound = fragment(LINK);
  const long = (/** @type {string} */ text) =>
    fragment({ ...LINK, program: { ...LINK.program, text } });
  for (const [bad, words] of [
    [sound.slice(0, -5), "damaged"],
    [sound.slice(0, 30) + (sound[30] === "A" ? "B" : "A") + sound.slice(31), "damaged"],
    ["#share=%%%", "damaged"],
    [fragment(null), "damaged"],
    [fragment({ ...LINK, program: { text: 7 } }), "damaged"],
    [fragment({ ...LINK, world: "size = 1" }), "damaged"],
    [long(" ".repeat(5_000_000)), "too large"],
    [long(randomBytes(60_000).toString("hex")), "too large"],
  ]) {
    await user.visits(user.host.url + bad);
    await user.sees("#notice", `This link is ${words}`);
    await user.has("// mine");
    await user.clicks("Close");
  }
  await user.visits(user.host.url + sound);
  await user.has("// theirs");

  await user.loads("program", "big.argus", `// ${randomBytes(60_000).toString("hex")}`);
  await user.sees("#program-name", "big.argus");
  await user.clicks("Share");
  await user.sees("#notice", "too large for a link");
});
