import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, example, open } from "./support.js";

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
  const stages = {
    IR: "first written",
    "Optimised IR": "after inlining",
    Assembly: "machine code",
  };
  for (const [stage, about] of Object.entries(stages)) {
    await user.clicks(stage);
    await user.sees("#listing-note", about);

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
