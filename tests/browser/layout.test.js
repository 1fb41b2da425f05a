import assert from "node:assert/strict";
import { test } from "node:test";
import { open } from "./support.js";

test("Tab reaches every control", async (t) => {
  const { page } = await open(t, ["--exercise", "corner"]);
  const kinds = ":is(button, input, select, textarea, [tabindex])";
  const controls = page.locator(`${kinds}:not([tabindex='-1'], :disabled):visible`);
  const reached = new Set();
  for (let n = await controls.count(); n > 0; n--) {
    await page.keyboard.press("Escape");
    await page.keyboard.press("Tab");
    reached.add(await controls.evaluateAll((all) => all.findIndex((it) => it.matches(":focus"))));
  }
  assert.deepEqual([...reached], [...Array(await controls.count()).keys()]);
});

for (const [width, height] of [
  [1366, 768],
  [1024, 680],
  [768, 1024],
  [390, 844],
]) {
  test(`at ${width}x${height} nothing is cut off, covered or below the fold`, async (t) => {
    const user = await open(t, ["--exercise", "tidy"], {}, { viewport: { width, height } });
    const { page } = user;
    /** @param {string} pane A phone shows one at a time. */
    const turnsTo = async (pane) => width < 640 && (await user.clicks(pane));
    const fits = async () => {
      const overflowing = await page
        .locator("html, .top, .panel, .panel > header, #commands, #board")
        .evaluateAll((all) =>
          all
            .filter((it) => it.scrollWidth > it.clientWidth || it.scrollHeight > it.clientHeight)
            .map((it) => it.id || it.className || it.parentElement?.id),
        );
      assert.deepEqual(overflowing, []);
    };
    await user.seesWithin("#statement h2", "#lesson");
    await turnsTo("Program");
    await user.writes("procedure main { bark; forward; }");
    await turnsTo("Exercise");
    await user.clicks("Verify");
    await user.seesWithin(".verdict", "#verification");
    await fits();

    await turnsTo("Program");
    await user.writes("procedure main { foward; }");
    await user.clicks("Run");
    await user.sees("#notice", "Fix line 1 first");
    const [notice, problems] = [await user.box("#notice"), await user.box("main")];
    assert(notice.y >= problems.y + problems.height);
    await fits();

    const backgrounds = new Set();
    for (const colorScheme of /** @type {const} */ (["light", "dark"])) {
      await page.emulateMedia({ colorScheme });
      backgrounds.add(await page.evaluate(() => getComputedStyle(document.body).backgroundColor));
    }
    assert.equal(backgrounds.size, 2);
  });
}
