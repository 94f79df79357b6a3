/* oxlint-disable no-unused-vars */

/**
 * Plays the first action in the element before this script, or does what `?action=A&frame=N&skin=S` says.
 * The event `mooreaready` then hands the player to the page around it.
 * @param {typeof import("../runtime/moorea.js")} runtime
 * @param {{ worn: string[], actions: { name: string }[] }} data
 * @param {string[]} atlas
 */
async function startMovie(runtime, data, atlas) {
  const element = /** @type {HTMLElement} */ (document.currentScript?.previousElementSibling);
  const stage = new runtime.Stage(element);
  const driver = playerDriver(stage.add(await runtime.load(data, atlas)), data.worn, (isRunning) => {
    stage.autoTick = isRunning;
    stage.tick(0);
  });

  // In somebody's page, the query may be that page's own, so names that the movie lacks are no error.
  const query = new URLSearchParams(location.search);
  const names = data.actions.map(({ name }) => name);
  const action = names.find((name) => name === query.get("action")) ?? names[0];
  driver.setSkins?.(query.getAll("skin").filter((skin) => driver.skins?.includes(skin)));
  driver[query.has("frame") ? "show" : "play"](action, Number(query.get("frame")) || 0);
  const detail = { player: driver.player, stage };
  element.dispatchEvent(new CustomEvent("mooreaready", { bubbles: true, detail }));
  stage.tick(0);
  for (let frame = 0; frame < 2; frame++) await new Promise(requestAnimationFrame);
  element.dataset.ready = "";
}
