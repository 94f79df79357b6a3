// The preview page: polls the server, and works every target's cell from one set of controls.

import { Cell } from "./preview-cell.js";

/**
 * @typedef {{ name: string, frames: number }} Action
 * @typedef {{ action: string, frame: number, playing: boolean }} Playhead
 * @typedef {{ skin: string | null, background: string | null, fetchRuffle: boolean }} Choices
 *
 * @typedef {object} Project
 * @property {string} name
 * @property {number} width
 * @property {number} height
 * @property {string | null} background
 * @property {Action[]} actions
 * @property {string[]} skins
 * @property {string[]} notes
 *
 * @typedef {object} State What `Site::state` in src/preview/site.rs writes.
 * @property {Project | null} project
 * @property {string | null} problem
 * @property {Playhead | null} playhead
 * @property {Choices} choices
 * @property {boolean} hasRuffle
 * @property {import("./preview-cell.js").TargetState[]} targets
 */

const POLL_MS = 100;
const MOST_LOGGED = 200;
/** Long enough for a button to show that the pointer has left, and for tiles to return after a zoom. */
const LINGERING_FRAMES = 20;

const control = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (document.getElementById(id));
const [action, toggle, scrub, skin, background, follow] = ["action", "toggle", "scrub", "skin", "background", "follow"].map(control);

/** @type {Map<string, Cell>} */
const cells = new Map();
/** @type {State | undefined} */
let state;
let playing = true;
let frame = 0;
/** What the leading cell last showed: an action may run into the one that follows it. @type {string | undefined} */
let leadAction;
/** Where every camera is. It outlasts the packages. */
const view = { x: 0, y: 0, zoom: 1 };
let framesAwake = 0;

const currentAction = () => state?.project?.actions.find(({ name }) => name === action.value);
/** @type {(a: unknown, b: unknown) => boolean} */
const differs = (a, b) => JSON.stringify(a) !== JSON.stringify(b);
const item = (/** @type {string} */ text) => Object.assign(document.createElement("li"), { textContent: text });

/** @param {import("./preview-cell.js").CellDriver} driver */
async function steer(driver) {
  try {
    await driver[playing ? "play" : "show"](currentAction()?.name, frame);
  } catch {
    // A package that is about to be replaced may not know a new action yet.
  }
}

/** @type {(play: boolean, at: number) => void} */
function go(play, at) {
  playing = play;
  frame = at;
  toggle.textContent = playing ? "Pause" : "Play";
  for (const { driver } of cells.values()) if (driver) steer(driver);
}

/** @param {Partial<Choices>} change */
function choose(change) {
  fetch("choices", { method: "POST", body: JSON.stringify({ ...state?.choices, ...change }) });
}

/** @type {(source: string, event: { name: string, data?: unknown }) => void} */
function log(source, { name, data }) {
  const events = control("events");
  events.prepend(item(`${source}  ·  ${name}${data === undefined ? "" : `  ${JSON.stringify(data)}`}`));
  events.children[MOST_LOGGED]?.remove();
}

/** @param {string} target */
function cellOf(target) {
  const known = cells.get(target);
  if (known) return known;
  /** @type {Cell} */
  const cell = new Cell(target, {
    fetchRuffle: () => choose({ fetchRuffle: true }),
    ready(driver) {
      driver.onEvent?.((event) => log(cell.title, event));
      if (driver.stage?.camera) Object.assign(driver.stage.camera, view);
      // A cell that scrolls takes clicks, and must not follow them to another page.
      driver.stage?.players[0].on("button", ({ layer, label, preventDefault }) => {
        preventDefault();
        log(cell.title, { name: `button ${layer}`, data: label });
      });
      // Starting all of them again keeps them in step.
      if (playing) go(true, frame);
      else steer(driver);
    },
  });
  cells.set(target, cell);
  control("log").before(cell.element);
  return cell;
}

/** @type {(project: Project, choices: Choices) => void} */
function showProject(project, choices) {
  document.title = `${project.name} – Moorea preview`;
  control("name").textContent = project.name;
  const chosen = action.value;
  action.replaceChildren(...project.actions.map(({ name }) => new Option(name, name, false, name === chosen)));
  const skins = project.skins.map((name) => new Option(name, name, false, name === choices.skin));
  skin.replaceChildren(new Option("As exported", ""), ...skins);
  control("skin-label").hidden = !skins.length;
  action.hidden = toggle.hidden = scrub.hidden = control("frame").hidden = !project.actions.length;
  background.value = project.background ?? "#000000";
}

function followEditor() {
  if (!follow.checked || !state?.playhead) return;
  const { playhead, project } = state;
  if (!project?.actions.some(({ name }) => name === playhead.action)) return;
  action.value = playhead.action;
  go(playhead.playing, playhead.frame);
}

/** @param {State} next */
function update(next) {
  const [before, { project, targets }] = [state, next];
  state = next;
  showProblem(next.problem);
  control("follow-label").hidden = !next.playhead;
  control("own-background").hidden = !next.choices.background;
  targets.forEach(({ name }) => cellOf(name));
  if (!project) return;
  if (differs(project, before?.project)) showProject(project, next.choices);
  if (differs(next.playhead, before?.playhead) || differs(project.actions, before?.project?.actions)) followEditor();
  for (const target of targets) cellOf(target.name).update(target, project, target.name === "flash" && !next.hasRuffle);
  const ofTargets = targets.flatMap(({ name, notes }) => notes.map((note) => `${cellOf(name).title}: ${note}`));
  control("notes").replaceChildren(...[...project.notes, ...ofTargets].map(item));
}

/** @param {string | null} problem */
function showProblem(problem) {
  Object.assign(control("problem"), { hidden: !problem, textContent: problem });
}

/** Takes every camera to where the viewer has moved one of them, and keeps paused stages drawing meanwhile. */
function shareCamera() {
  const stages = [...cells.values()].flatMap(({ driver }) => (driver?.stage?.camera ? driver.stage : []));
  const cameras = stages.flatMap(({ camera }) => camera ?? []);
  const moved = cameras.find(({ x, y, zoom }) => x !== view.x || y !== view.y || zoom !== view.zoom);
  if (moved) Object.assign(view, { x: moved.x, y: moved.y, zoom: moved.zoom });
  for (const camera of cameras) Object.assign(camera, view);
  framesAwake = moved || document.querySelector(".scrolls iframe:hover") ? LINGERING_FRAMES : framesAwake - 1;
  for (const stage of stages) stage.autoTick = playing || framesAwake > 0;
}

function trackFrame() {
  shareCamera();
  for (const cell of cells.values()) cell.showCounters();
  const lead = cells.get("canvas")?.driver;
  if (playing && lead) frame = lead.frame();
  const shown = lead?.action?.();
  if (playing && shown !== leadAction && state?.project?.actions.some(({ name }) => name === shown)) {
    action.value = shown ?? "";
  }
  leadAction = shown;
  scrub.max = String((currentAction()?.frames ?? 1) - 1);
  scrub.value = String(Math.floor(frame));
  control("frame").value = `${scrub.value} / ${scrub.max}`;
  requestAnimationFrame(trackFrame);
}

action.onchange = () => go(playing, 0);
toggle.onclick = () => go(!playing, !playing && scrub.value === scrub.max ? 0 : Math.floor(frame));
scrub.oninput = () => go(false, Number(scrub.value));
skin.onchange = () => choose({ skin: skin.value || null });
background.onchange = () => choose({ background: background.value });
follow.onchange = followEditor;
control("own-background").onclick = () => choose({ background: null });
control("clear").onclick = () => control("events").replaceChildren();
trackFrame();

for (let last = ""; ; await new Promise((resume) => setTimeout(resume, POLL_MS))) {
  const text = await fetch("state").then((response) => response.text()).catch(() => "");
  if (!text) showProblem("Moorea has stopped serving this preview.");
  else if (text !== last) update(JSON.parse(text));
  last = text;
}
