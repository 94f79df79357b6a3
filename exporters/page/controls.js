// The controls of a package's own page. Your page does not need them.
/* oxlint-disable no-unused-vars */

/**
 * How the page works one target. It is kept as `window.demo`.
 * @typedef {object} DemoDriver
 * @property {(action: string | undefined, frame: number) => void} play Plays on from a frame.
 * @property {(action: string | undefined, frame: number) => unknown} show Pauses at a frame. A promise is awaited.
 * @property {() => string | undefined} [action] The action that shows, which may have followed the one played.
 * @property {() => number} frame The frame that shows.
 * @property {(listener: (event: { name: string, data?: unknown }) => void) => void} [onEvent] Reports keyed events.
 * @property {readonly string[]} [skins]
 * @property {(skins: string[]) => void} [setSkins] Wears these on top of the exported ones.
 */

/**
 * Plays the first action, or does what `?action=A&frame=N&skin=S` says. With a frame, only the stage shows.
 * @param {() => DemoDriver | Promise<DemoDriver>} createDriver
 */
async function startDemo(createDriver) {
  const query = new URLSearchParams(location.search);
  document.body.classList.toggle("still", query.has("frame"));
  try {
    /** @type {{ name: string, frames: number }[]} */
    const actions = JSON.parse(control("actions").textContent ?? "");
    const action = query.get("action") ?? actions[0]?.name;
    if (actions.length && !actions.some(({ name }) => name === action)) {
      throw new Error(`No action is called "${action}".`);
    }
    const driver = await createDriver();
    Object.assign(window, { demo: driver });
    if (query.has("skin")) driver.setSkins?.(query.getAll("skin"));
    if (query.has("frame")) {
      await driver.show(actions.length ? action : undefined, Number(query.get("frame")) || 0);
    } else {
      driver.play(actions.length ? action : undefined, 0);
      connectControls(driver, actions, action);
      shrinkTallStage();
      addEventListener("resize", shrinkTallStage);
    }
    for (let frame = 0; frame < 2; frame++) await new Promise(requestAnimationFrame);
    control("stage").dataset.ready = "";
  } catch (error) {
    Object.assign(control("problem"), { hidden: false, textContent: String(error) });
    throw error;
  }
}

/** The top of a stage that is taller than the window is often empty, so it is shown whole. */
function shrinkTallStage() {
  const stage = control("stage"), { offsetWidth, offsetHeight, offsetTop } = stage, { clientWidth } = document.body;
  const fit = Math.min(clientWidth / offsetWidth, (innerHeight - offsetTop - 24) / offsetHeight);
  const shrinks = offsetHeight > innerHeight && fit > 0;
  document.documentElement.style.overflow = shrinks ? "hidden" : "";
  const left = (document.body.clientWidth - offsetWidth * fit) / 2 - stage.offsetLeft;
  Object.assign(stage.style, { transformOrigin: "0 0", transform: shrinks ? `translate(${left}px) scale(${fit})` : "" });
}

/** @param {string} id */
function control(id) {
  return /** @type {HTMLInputElement} */ (document.getElementById(id));
}

/**
 * @param {DemoDriver} driver
 * @param {{ name: string, frames: number }[]} actions
 * @param {string} firstAction
 */
function connectControls(driver, actions, firstAction) {
  const [action, skin, toggle, scrub, frame] = ["action", "skin", "toggle", "scrub", "frame"].map(control);
  let paused = false, playing = firstAction;
  /** @type {(pause: boolean, at: number) => void} */
  const go = (pause, at) => {
    paused = pause;
    toggle.textContent = paused ? "Play" : "Pause";
    driver[paused ? "show" : "play"](actions.length ? action.value : undefined, at);
  };
  const follow = () => {
    // Only on a change, so as not to disturb the open list.
    const shown = driver.action?.() ?? playing;
    if (shown !== playing) action.value = playing = shown;
    scrub.max = String((actions.find(({ name }) => name === action.value)?.frames ?? 1) - 1);
    scrub.value = String(Math.floor(driver.frame()));
    frame.value = scrub.value;
    requestAnimationFrame(follow);
  };

  action.append(...actions.map(({ name }) => new Option(name, name, false, name === firstAction)));
  skin.append(new Option("As exported", ""), ...(driver.skins ?? []).map((name) => new Option(name, name)));
  action.hidden = toggle.hidden = scrub.hidden = frame.hidden = !actions.length;
  skin.hidden = !driver.skins?.length;
  action.onchange = () => go(false, 0);
  toggle.onclick = () => go(!paused, scrub.value === scrub.max && paused ? 0 : driver.frame());
  scrub.oninput = () => go(true, Number(scrub.value));
  skin.onchange = () => {
    driver.setSkins?.(skin.value ? [skin.value] : []);
    go(paused, driver.frame());
  };
  follow();
}
