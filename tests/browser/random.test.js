import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { open } from "./support.js";

/** @import { User } from "./support.js" */

const SEED = Number(process.env.SEED ?? 1);
const ACTIONS = 300;

test(`${ACTIONS} random actions over two tabs lose no program (seed ${SEED})`, async (t) => {
  let state = SEED;
  /** @type {<T>(choices: T[]) => T} */
  const pick = (choices) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return choices[Math.floor((state / 2 ** 32) * choices.length)];
  };
  const first = await open(t);
  const { host } = first;
  const tabs = [first, await first.opensTab()];
  /** @type {Set<string>} */
  const left = new Set();
  let isServing = true;
  const serve = async () => {
    if (!isServing) await host.start([]);
    isServing = true;
  };

  /** @param {User} user What is in this tab's editor must be kept from now on. */
  const leave = async (user) => {
    left.add(await user.page.locator("#text").inputValue());
    await sleep(1000);
  };
  /** @type {(user: User, n: number) => Promise<void>} */
  const type = async (user, n) => {
    await user.page.locator("#text").focus();
    await user.presses("ControlOrMeta+End");
    await user.page.keyboard.type(`//${n}`);
  };
  /** @type {(user: User, n: number) => Promise<void>} */
  const write = (user, n) => user.writes(`procedure main { turn; } // ${n}\n`);

  /** @type {Record<string, (user: User, n: number) => Promise<unknown>>} */
  const actions = {
    type,
    write,
    typeAndLeave: (user, n) => type(user, n).then(() => leave(user)),
    writeAndLeave: (user, n) => write(user, n).then(() => leave(user)),
    clear: (user) => user.writes(""),
    load: async (user, n) => {
      await user.loads("program", `${n}.argus`, `// loaded ${n}\n`);
      await user.has(`// loaded ${n}\n`);
    },
    undo: (user) => user.presses("ControlOrMeta+z"),
    choose: (user) => user.chooses(pick(["", "corner", "fetch"])),
    chooseAgain: (user) => user.chooses(pick(["", "corner"])),
    run: (user) => user.presses(pick(["F8", "ControlOrMeta+Enter"])),
    verify: (user) => user.clicks("Verify"),
    resize: (user) => user.resizes("Width", pick([4, 5, 9])),
    restore: async (user) => {
      await user.clicks("History");
      const count = (await user.readsVersions()).length;
      await user.page
        .locator("#versions input")
        .nth(pick([0, count >> 1, count - 1]))
        .click();
      await user.clicks("Restore");
    },
    reload: (user) => serve().then(() => user.reloads()),
    reopen: async (user) => {
      await serve();
      await user.page.close();
      tabs[tabs.indexOf(user)] = await user.opensTab();
    },
    restart: async () => {
      await host.stop();
      isServing = false;
      if (pick([true, false])) await serve();
    },
  };
  const done = new Set();
  for (let n = 0; n < ACTIONS; n++) {
    const [user, name] = [pick(tabs), pick(Object.keys(actions))];
    await user.page.bringToFront();
    await actions[name](user, n);
    done.add(name);
  }
  assert.equal(done.size, Object.keys(actions).length);

  await serve();
  for (const { page } of tabs) await page.close();
  const user = await first.opensTab();
  await user.clicks("History");
  await user.readsVersions();
  const kept = new Set();
  for (let index = await user.page.locator("#history-desk option").count(); index--;) {
    await user.page.locator("#history-desk").selectOption({ index });
    for (const text of await user.readsVersions()) kept.add(text);
  }
  t.diagnostic(`${left.size} programs were left for a second, and History has ${kept.size}`);
  assert(left.size >= 20);
  assert.deepEqual(
    [...left].filter((text) => !kept.has(text)),
    [],
  );
});
