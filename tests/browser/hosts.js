// What serves the page in a test: `argusc serve`, or with ARGUS_SITE set, that folder of static files.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join, resolve } from "node:path";
import { createInterface } from "node:readline";

export const ARGUSC = resolve(process.env.ARGUSC ?? "target/debug/argusc");
export const SITE = process.env.ARGUS_SITE;

/** It keeps its port when it is started again. */
export class Serve {
  url = "";
  #folder;
  /** @type {import("node:child_process").ChildProcess | null} */
  #server = null;

  /** @param {string} folder */
  constructor(folder) {
    this.#folder = folder;
  }

  /** @param {string[]} args */
  async start(args) {
    const port = this.url ? new URL(this.url).port : "0";
    const server = spawn(ARGUSC, ["serve", "--no-open", "--port", port, ...args], {
      cwd: this.#folder,
      stdio: ["ignore", "pipe", "inherit"],
    });
    this.#server = server;
    const { value: greeting } = await createInterface(server.stdout)[Symbol.asyncIterator]().next();
    this.url = /http\S+/.exec(greeting)?.[0] ?? assert.fail("the server did not start");
  }

  async stop() {
    const server = this.#server;
    this.#server = null;
    if (server?.kill()) await once(server, "exit");
  }
}

/** The least that any web host knows. It has not heard of WebAssembly. */
const MEDIA_TYPES = new Map([
  [".html", "text/html"],
  [".css", "text/css"],
  [".js", "text/javascript"],
  [".svg", "image/svg+xml"],
]);
const SUB_PATH = "/~teacher/week%201/";

/** Serves the site, with the test's folder laid over it, from a sub-path. */
export class StaticHost {
  url = "";
  /** @type {{name: string, body: Buffer}[]} */
  served = [];
  #folder;
  #server = createServer((request, response) => {
    const path = new URL(String(request.url), this.url).pathname;
    const name = decodeURIComponent(path.slice(SUB_PATH.length)) || "index.html";
    const file = [this.#folder, String(SITE)].map((each) => join(each, name)).find(existsSync);
    if (!path.startsWith(SUB_PATH) || !file) return response.writeHead(404).end();
    const body = readFileSync(file);
    this.served.push({ name, body });
    response.setHeader(
      "content-type",
      MEDIA_TYPES.get(extname(name)) ?? "application/octet-stream",
    );
    response.end(body);
  });

  /** @param {string} folder */
  constructor(folder) {
    this.#folder = folder;
  }

  /** @param {string[]} args Of `argusc serve`. An exercise becomes a course. */
  async start(args) {
    const exercise = args.includes("--exercise") && args[args.indexOf("--exercise") + 1];
    if (exercise && exercise !== "course.toml") {
      const names = [...new Set([exercise, "corner"])];
      writeFileSync(join(this.#folder, "course.toml"), `exercises = ${JSON.stringify(names)}`);
    }
    this.#server.listen(this.url ? Number(new URL(this.url).port) : 0, "127.0.0.1");
    await once(this.#server, "listening");
    const { port } = /** @type {import("node:net").AddressInfo} */ (this.#server.address());
    this.url = `http://127.0.0.1:${port}${SUB_PATH}`;
  }

  async stop() {
    if (!this.#server.listening) return;
    this.#server.close().closeAllConnections();
    await once(this.#server, "close");
  }
}
