// Serves the page from an empty folder, and works it in a headless browser as a user would.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import {
  mkdirSync,
  mkdtempSync,
  readFileSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after, before } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { launch } from "./browsers.js";
import { ARGUSC, SITE, Serve, StaticHost } from "./hosts.js";

/** Only a failing test waits this long, so it can suit the slowest machine. */
const PATIENCE = Number(process.env.PATIENCE ?? 90_000);

/** Options for a test that is about one way of serving the page. */
export const SERVER_ONLY = { skip: Boolean(SITE) };
export const SITE_ONLY = { skip: !SITE };

/** @type {import("playwright-core").Browser} */
let browser;
const downloads = mkdtempSync(join(tmpdir(), "argus-"));
before(async () => (browser = await launch(downloads)));
after(async () => {
  await browser.close();
  rmSync(downloads, { recursive: true, force: true });
});

/** @param {string} name */
export function example(name) {
  return readFileSync(join("examples/argus", name), "utf8");
}

/**
 * Retries an assertion until it holds.
 * @template T
 * @param {() => Promise<T>} assertion
 */
export async function eventually(assertion) {
  for (const deadline = Date.now() + PATIENCE; Date.now() < deadline; await sleep(15)) {
    try {
      return await assertion();
    } catch (error) {
      if (!(error instanceof assert.AssertionError)) throw error;
    }
  }
  return assertion();
}

async function finishedDownload() {
  const names = readdirSync(downloads);
  assert(names.length === 1 && !names[0].endsWith(".part"), `no download: ${names}`);
  assert(statSync(join(downloads, names[0])).size > 0);
  return names[0];
}

/**
 * Opens the environment. The test fails if the page logs an error or asks another site for anything.
 * @param {import("node:test").TestContext} test
 * @param {string[]} args Of `argusc serve`. On the static site, a `FILE` is loaded with the button.
 * @param {Record<string, string>} files
 * @param {import("playwright-core").BrowserContextOptions} options
 */
export async function open(test, args = [], files = {}, options = {}) {
  const folder = mkdtempSync(join(tmpdir(), "argus-"));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  const host = SITE ? new StaticHost(folder) : new Serve(folder);
  const context = await browser.newContext({ viewport: { width: 1280, height: 720 }, ...options });
  /** @type {string[]} */
  const faults = [];
  test.after(async () => {
    await context.close();
    await host.stop();
    rmSync(folder, { recursive: true });
    assert.deepEqual(faults, []);
  });
  await host.start(args);

  context.setDefaultTimeout(PATIENCE);
  context.on("weberror", (thrown) => {
    const { name, stack } = thrown.error();
    if (name !== "Refusal") faults.push(String(stack));
  });
  context.on("request", (request) => {
    if (
      !request
        .url()
        .replace(/^blob:/, "")
        .startsWith(new URL(host.url).origin)
    )
      faults.push(request.url());
  });
  context.on("console", (message) => {
    // A refusal is an error status, and a site need not have a course.
    const isExpected = /\/api\/|\.toml$|hood\.wasm$/.test(message.location().url);
    if (message.type() === "error" && !isExpected) faults.push(message.text());
  });
  const user = new User(await context.newPage(), folder, host);
  await user.visits(host.url);
  if (SITE && args[0] in files) {
    await user.loads("program", args[0], files[args[0]]);
    await user.sees("#notice", "Loaded");
    await user.clicks("Close");
  }
  return user;
}

export class User {
  /**
   * @param {import("playwright-core").Page} page
   * @param {string} folder
   * @param {Serve | StaticHost} host
   */
  constructor(page, folder, host) {
    this.page = page;
    this.folder = folder;
    this.host = host;
  }

  /** @param {string} url */
  async visits(url) {
    await this.page.goto(url);
    await this.waitsForPage();
  }

  async opensTab(url = this.host.url) {
    const tab = new User(await this.page.context().newPage(), this.folder, this.host);
    await tab.visits(url);
    return tab;
  }

  async waitsForPage() {
    await this.page.locator("body:not([inert])").waitFor();
  }

  async reloads() {
    await this.page.reload();
    await this.waitsForPage();
  }

  /** @param {string[]} names Of buttons. */
  async clicks(...names) {
    for (const name of names) {
      await this.page.getByRole("button", { name, exact: true }).first().click();
    }
  }

  /** @param {string[]} keys */
  async presses(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /** @param {string} text */
  async writes(text) {
    await this.page.locator("#text").fill(text);
  }

  /** @param {string} text The whole program. */
  async has(text) {
    await eventually(async () => assert.equal(await this.page.locator("#text").inputValue(), text));
  }

  /** @param {string} id Of an exercise, or "" for free play. */
  async chooses(id) {
    await this.page.locator("#exercise").selectOption(id);
  }

  /**
   * @param {"Width" | "Height"} label
   * @param {number} cells
   */
  async resizes(label, cells) {
    await this.page.getByLabel(label).fill(String(cells));
    await this.presses("Enter");
  }

  /** The texts that the open History dialog lists, newest first. */
  async readsVersions() {
    const listed = () => this.page.locator("dialog[open] #versions[aria-busy=false]").waitFor();
    for (await listed(); await this.page.locator("#older").isVisible(); await listed()) {
      await this.clicks("Older");
    }
    return this.page.locator("#versions input").evaluateAll((radios) =>
      radios.map((radio) => {
        /** @type {HTMLElement} */ (radio).click();
        return String(document.getElementById("preview")?.textContent);
      }),
    );
  }

  async shares() {
    await this.clicks("Share");
    await this.page.locator("#sharing[open]").waitFor();
    const link = await this.page.locator("#link").inputValue();
    await this.presses("Escape");
    return link;
  }

  /** @param {number} notch From 0 to 10. */
  async setsSpeed(notch) {
    await this.page.getByLabel("Speed").fill(String(notch));
  }

  /**
   * @param {string} selector
   * @param {string | RegExp} expected A part of the text.
   */
  async sees(selector, expected) {
    await eventually(async () => {
      const text = await this.page.locator(selector).innerText();
      if (typeof expected !== "string") assert.match(text, expected);
      else assert(text.includes(expected), `no "${expected}" in ${selector}: "${text}"`);
    });
  }

  /**
   * @param {string} selector
   * @param {string[]} expected The text of each match.
   */
  async seesAll(selector, expected) {
    await eventually(async () => {
      assert.deepEqual(await this.page.locator(selector).allTextContents(), expected);
    });
  }

  /**
   * @param {"program" | "world"} what
   * @param {string} name
   * @param {string | Buffer} contents
   */
  async loads(what, name, contents) {
    const chooser = this.page.waitForEvent("filechooser");
    await this.clicks(`Load ${what}`);
    await (await chooser).setFiles({ name, mimeType: "text/plain", buffer: Buffer.from(contents) });
  }

  /** @param {"program" | "world"} what */
  saves(what) {
    return this.downloads(`Save ${what}`);
  }

  /** @param {string} button */
  async downloads(button) {
    const download = process.env.FIREFOX ? null : this.page.waitForEvent("download");
    await this.clicks(button);
    // Playwright is not told of Firefox's downloads, so those are looked for.
    const name = (await download)?.suggestedFilename() ?? (await eventually(finishedDownload));
    if (download) await (await download).saveAs(join(this.folder, name));
    else renameSync(join(downloads, name), join(this.folder, name));
    return { name, text: readFileSync(join(this.folder, name), "utf8") };
  }

  /** @param {string[]} args */
  runsArgusc(...args) {
    return spawnSync(ARGUSC, args, { cwd: this.folder, encoding: "utf8" }).stdout;
  }

  /** @param {string} selector Tried again if the page replaces it while it is being measured. */
  async box(selector) {
    const element = this.page.locator(selector).first();
    return eventually(async () => (await element.boundingBox()) ?? assert.fail(selector));
  }

  /**
   * Waits until one element lies wholly within another.
   * @param {string} inner
   * @param {string} outer
   */
  async seesWithin(inner, outer) {
    await eventually(async () => {
      const [a, b] = [await this.box(inner), await this.box(outer)];
      const across = a.x >= b.x - 1 && a.x + a.width <= b.x + b.width + 1;
      const down = a.y >= b.y - 1 && a.y + a.height <= b.y + b.height + 1;
      assert(across && down, `${inner} is not within ${outer}: ${JSON.stringify([a, b])}`);
    });
  }

  /**
   * The place on the screen of a point of the world; whole numbers are the centres of cells.
   * @param {number[]} point
   * @returns {Promise<[number, number]>}
   */
  async spot([x, y]) {
    const grass = await this.box("#board .grass");
    const cell = grass.width / Number(await this.page.getByLabel("Width").inputValue());
    return [grass.x + (x - 0.5) * cell, grass.y + (y - 0.5) * cell];
  }

  /** @param {number[]} point */
  async clicksAt(point) {
    await this.page.mouse.click(...(await this.spot(point)));
  }

  /**
   * @param {"#argus" | "#bone"} piece
   * @param {number[]} point
   */
  async drags(piece, point) {
    // The middle of Argus is his open mouth.
    await this.page.locator(piece === "#argus" ? "#argus circle" : piece).hover();
    await this.page.mouse.down();
    await this.page.mouse.move(...(await this.spot(point)), { steps: 3 });
    await this.page.mouse.up();
  }
}
