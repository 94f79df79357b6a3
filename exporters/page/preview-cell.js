// One target's cell of the preview: its real package in a frame, swapped without a flicker when it is exported again.

/**
 * @typedef {object} TargetState
 * @property {string} name
 * @property {number} version 0 until it has been exported.
 * @property {string | null} error
 * @property {number | null} bytes
 * @property {number | null} gzippedBytes
 * @property {string[]} notes
 *
 * @typedef {DemoDriver & { stage?: import("../runtime/moorea.js").Stage }} CellDriver CSS and Flash have no stage.
 *
 * @typedef {object} CellHooks
 * @property {(driver: CellDriver) => void} ready A new package can be worked.
 * @property {() => void} fetchRuffle
 */

const TITLES = new Map([["css", "CSS3"], ["dom", "DOM"], ["canvas", "Canvas"], ["webgl", "WebGL"], ["flash", "Flash"]]);
const READY_POLL_MS = 20;

/** @param {number} bytes */
const kilobytes = (bytes) => `${(bytes / 1000).toFixed(1)} kB`;

export class Cell {
  /** @type {CellDriver | undefined} */
  driver;
  #version = 0;
  #size = { width: 1, height: 1 };
  #hooks;

  /**
   * @param {string} target
   * @param {CellHooks} hooks
   */
  constructor(target, hooks) {
    const template = /** @type {HTMLTemplateElement} */ (document.getElementById("cell"));
    this.element = /** @type {HTMLElement} */ (template.content.children[0].cloneNode(true));
    this.element.id = target;
    this.title = this.#part("h2").textContent = TITLES.get(target) ?? target;
    this.#hooks = hooks;
    this.#part(".message button").onclick = hooks.fetchRuffle;
    this.#part(".enlarge").onclick = () => {
      this.#part(".enlarge").textContent = this.element.classList.toggle("large") ? "Show all" : "Enlarge";
    };
    this.#say("Exporting…");
    new ResizeObserver(() => this.#fit()).observe(this.#part(".view"));
  }

  /**
   * @param {TargetState} state
   * @param {{ width: number, height: number }} size
   * @param {boolean} lacksRuffle
   */
  update(state, size, lacksRuffle) {
    const gzipped = state.gzippedBytes === null ? "" : `, ${kilobytes(state.gzippedBytes)} gzipped`;
    this.#part(".bytes").textContent = state.bytes === null ? "" : kilobytes(state.bytes) + gzipped;
    this.#part(".message button").hidden = !lacksRuffle;
    if (state.error) {
      this.#say(state.error);
    } else if (lacksRuffle) {
      this.#say("Flash plays in Ruffle. Choose its folder in the settings or with --ruffle, or load it from the internet.");
    } else if (state.version !== this.#version) {
      this.#version = state.version;
      this.#size = size;
      this.#load(state.version);
    }
  }

  showCounters() {
    const counters = this.driver?.stage?.counters;
    if (!counters) return;
    const { draws, culled, tilesDrawn, tilesHeld, tilesPainted, tilesRepaired } = counters, line = this.#part(".counters");
    const tiles = `\nTiles: ${tilesDrawn} drawn, ${tilesHeld} held, ${tilesPainted} painted, ${tilesRepaired} repaired`;
    const text = `${draws} draws, ${culled} off screen${tilesPainted ? tiles : ""}`;
    if (line.textContent !== text) line.textContent = text;
  }

  /** @param {number} version */
  async #load(version) {
    if (!this.driver) this.#say("Loading…");
    const frame = Object.assign(document.createElement("iframe"), { className: "loading", title: this.title });
    frame.src = `${this.element.id}/index.html?frame=0`;
    this.#part(".view").prepend(frame);
    this.#fit();
    const outcome = () => frame.contentDocument?.querySelector("#stage[data-ready], #problem:not([hidden])");
    while (version === this.#version && !outcome()) await new Promise((resume) => setTimeout(resume, READY_POLL_MS));
    if (version !== this.#version || outcome()?.id === "problem") {
      if (version === this.#version) this.#say(outcome()?.textContent ?? "");
      return frame.remove();
    }
    for (const old of this.element.querySelectorAll("iframe")) if (old !== frame) old.remove();
    frame.className = "";
    this.#say("");
    this.driver = /** @type {Window & { demo: CellDriver }} */ (frame.contentWindow).demo;
    this.element.classList.toggle("scrolls", Boolean(this.driver.stage?.camera));
    this.element.dataset.version = String(version);
    this.#hooks.ready(this.driver);
  }

  /** Shrinks the stage to the cell. Only an enlarged cell magnifies it. */
  #fit() {
    const { clientWidth, clientHeight } = this.#part(".view");
    const { width, height } = this.#size;
    const most = this.element.classList.contains("large") ? Infinity : 1;
    const scale = Math.min(most, clientWidth / width, clientHeight / height);
    const [left, top] = [clientWidth - width * scale, clientHeight - height * scale].map((room) => Math.round(room / 2));
    for (const frame of this.element.querySelectorAll("iframe")) {
      frame.style.cssText = `width:${width}px;height:${height}px;transform:translate(${left}px,${top}px) scale(${scale})`;
    }
  }

  /** @param {string} text Empty uncovers the picture. */
  #say(text) {
    this.#part(".message").hidden = !text;
    this.#part(".message span").textContent = text;
  }

  /** @param {string} selector */
  #part(selector) {
    return /** @type {HTMLElement} */ (this.element.querySelector(selector));
  }
}
