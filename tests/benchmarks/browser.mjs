// A headless Chromium, driven over the DevTools protocol, and a folder served to it on the loopback address.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync } from "node:fs";
import { readFile, rm } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { delimiter, extname, join } from "node:path";
import { ROOT } from "./bench.mjs";

const COMMANDS = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "microsoft-edge"];
/** Those of exporters/src/browser, with a pipe in place of a port. */
const FLAGS = [
  "--headless", "--remote-debugging-pipe", "--window-size=1600,1400", "--force-device-scale-factor=1",
  "--force-color-profile=srgb", "--hide-scrollbars", "--enable-unsafe-swiftshader", "--no-first-run",
  "--no-default-browser-check", "--disable-background-networking", "--disable-component-update",
  "--disable-dev-shm-usage", "--disable-extensions", "--disable-quic", "--disable-sync",
  // Reading a canvas's pixels would move it off the graphics card, and leave its tiles there.
  "--disable-accelerated-2d-canvas",
];
const EXIT_GRACE_MILLISECONDS = 10_000;
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".mjs": "text/javascript", ".json": "application/json" };
/** An isolated page has a clock of 5 µs, in place of 100. */
const ISOLATED = { "cross-origin-opener-policy": "same-origin", "cross-origin-embedder-policy": "require-corp" };

const findBrowser = () => {
  const paths = process.env.PATH.split(delimiter).flatMap((folder) => COMMANDS.map((command) => join(folder, command)));
  const program = process.env.MOOREA_BROWSER ?? paths.find(existsSync);
  if (!program) throw new Error("no Chromium is installed; MOOREA_BROWSER can name one");
  return program;
};

/** @param {Record<string, string>} folders By the first name in a path. */
const serve = async (folders) => {
  const server = createServer(async (request, response) => {
    try {
      // Parsing the address resolves its dot segments.
      const [, first, ...rest] = new URL(request.url, "http://localhost").pathname.split("/");
      const file = Object.hasOwn(folders, first) ? join(folders[first], ...rest) : join(folders[""], first, ...rest);
      const body = await readFile(file);
      response.writeHead(200, { ...ISOLATED, "content-type": TYPES[extname(file)] ?? "application/octet-stream" }).end(body);
    } catch {
      response.writeHead(404).end();
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server;
};

class Browser {
  #profile = mkdtempSync(join(tmpdir(), "moorea-browser-"));
  /** By id, the commands that await an answer. */
  #pending = new Map();
  #lastId = 0;
  #onLoad;
  #session;
  #process;
  #exited;
  #origin;

  constructor(origin) {
    this.#origin = origin;
    const flags = [...FLAGS, ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []), `--user-data-dir=${this.#profile}`];
    this.#process = spawn(findBrowser(), [...flags, "about:blank"], { stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"] });
    this.#exited = once(this.#process, "exit").then(() => {
      for (const { reject } of this.#pending.values()) reject(new Error("the browser ended"));
    });
    // A write to a browser that has ended is reported above.
    this.#process.stdio[3].on("error", () => {});
    let unfinished = "";
    this.#process.stdio[4].setEncoding("utf8").on("data", (text) => {
      const messages = text.split("\0");
      messages[0] = unfinished + messages[0];
      unfinished = messages.pop();
      for (const message of messages) this.#receive(JSON.parse(message));
    });
  }

  /** Sends a DevTools command to the open page, and gives its result. */
  send(method, params = {}, sessionId = this.#session) {
    const id = ++this.#lastId;
    this.#process.stdio[3].write(`${JSON.stringify({ id, method, params, sessionId: sessionId ?? undefined })}\0`);
    return new Promise((resolve, reject) => this.#pending.set(id, { resolve, reject }));
  }

  /** Opens a served path in a new tab, and waits until it has loaded. The tab before it closes. */
  async open(path) {
    const { targetId } = await this.send("Target.createTarget", { url: "about:blank" }, null);
    if (this.#session) await this.send("Page.close");
    this.#session = (await this.send("Target.attachToTarget", { targetId, flatten: true }, null)).sessionId;
    await this.send("Page.enable");
    const loaded = new Promise((resolve) => (this.#onLoad = resolve));
    await this.send("Page.navigate", { url: `${this.#origin}/${path}` });
    await loaded;
  }

  /** The value of an expression in the page, awaited. */
  async evaluate(expression) {
    const { result, exceptionDetails } = await this.send("Runtime.evaluate", { expression, awaitPromise: true, returnByValue: true });
    if (exceptionDetails) throw new Error(exceptionDetails.exception?.description ?? exceptionDetails.text);
    return result.value;
  }

  async close() {
    // Asked nicely, it first ends the processes that write to its profile.
    this.send("Browser.close", {}, null).catch(() => {});
    const impatience = setTimeout(() => this.#process.kill(), EXIT_GRACE_MILLISECONDS);
    await this.#exited;
    clearTimeout(impatience);
    await rm(this.#profile, { recursive: true, force: true, maxRetries: 10 });
  }

  #receive({ id, result, error, method, sessionId }) {
    if (method === "Page.loadEventFired" && sessionId === this.#session) this.#onLoad?.();
    if (error) this.#pending.get(id)?.reject(new Error(error.message));
    else this.#pending.get(id)?.resolve(result);
    this.#pending.delete(id);
  }
}

/**
 * Gives `work` a browser, and ends it afterwards. `folders` maps the first name in a path to the folder that it serves,
 * with `""` for all other paths. `npm` is the tests' packages.
 */
export const withBrowser = async (folders, work) => {
  const server = await serve({ npm: join(ROOT, "tests/node_modules"), ...folders });
  const browser = new Browser(`http://127.0.0.1:${server.address().port}`);
  try {
    return await work(browser);
  } finally {
    await browser.close();
    server.close();
    server.closeAllConnections();
  }
};
