// Starts `argusc serve` in an empty folder, and works its page in headless Chromium as a user would.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { after, before } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";

const ARGUSC = resolve(process.env.ARGUSC ?? "target/debug/argusc");
/** Only a failing test waits this long, so it can suit the slowest machine. */
const PATIENCE = 90_000;

/** @type {import("playwright-core").Browser} */
let browser;
before(async () => {
  assert(process.env.CHROMIUM, "set CHROMIUM to the browser's path, or use .ci/checks/browser.sh");
  const args = ["--disable-gpu", "--disable-quic"];
  browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args });
});
after(() => browser.close());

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

/**
 * Opens the environment. The test fails if the page logs an error or asks another site for anything.
 * @param {import("node:test").TestContext} test
 * @param {string[]} args
 * @param {Record<string, string>} files
 */
export async function open(test, args = [], files = {}) {
  const folder = mkdtempSync(join(tmpdir(), "argus-"));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  const server = spawn(ARGUSC, ["serve", "--no-open", "--port", "0", ...args], {
    cwd: folder,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const signal = AbortSignal.timeout(PATIENCE);
  const [greeting] = await once(createInterface(server.stdout), "line", { signal });
  const url = /http\S+/.exec(greeting)?.[0] ?? assert.fail(greeting);

  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  /** @type {string[]} */
  const faults = [];
  page.setDefaultTimeout(PATIENCE);
  page.on("pageerror", (error) => error.name === "Refusal" || faults.push(String(error.stack)));
  page.on("request", (request) => request.url().startsWith(url) || faults.push(request.url()));
  page.on("console", (message) => {
    const isRefusal = message.location().url.startsWith(`${url}api/`);
    if (message.type() === "error" && !isRefusal) faults.push(message.text());
  });
  test.after(async () => {
    await page.close();
    server.kill();
    rmSync(folder, { recursive: true });
    assert.deepEqual(faults, []);
  });
  const user = new User(page, folder);
  await page.goto(url);
  await user.waitsForPage();
  return user;
}

export class User {
  /**
   * @param {import("playwright-core").Page} page
   * @param {string} folder
   */
  constructor(page, folder) {
    this.page = page;
    this.folder = folder;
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
  async saves(what) {
    const download = this.page.waitForEvent("download");
    await this.clicks(`Save ${what}`);
    const name = (await download).suggestedFilename();
    await (await download).saveAs(join(this.folder, name));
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
   * The place on the screen of a point of the world; whole numbers are the centres of cells.
   * @param {number[]} point
   * @returns {Promise<[number, number]>}
   */
  async spot([x, y]) {
    const grass = await this.box(".grass");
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
    await this.page.locator(piece).hover({ position: { x: 12, y: 12 } });
    await this.page.mouse.down();
    await this.page.mouse.move(...(await this.spot(point)), { steps: 3 });
    await this.page.mouse.up();
  }
}
