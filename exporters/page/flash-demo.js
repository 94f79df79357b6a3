// Plays movie.swf in Ruffle, and connects this page's controls to its bridge.
/* oxlint-disable no-unused-vars */

/**
 * @typedef {object} FlashBridge
 * @property {() => { load(options: object): Promise<void> }} ruffle
 * @property {(action: string, frame: number) => boolean} mooreaPlay
 * @property {(action: string, frame: number) => boolean} mooreaSeek
 * @property {() => string} mooreaAction
 * @property {() => number} mooreaFrame
 */

/** @returns {Promise<HTMLElement & FlashBridge>} */
async function createRufflePlayer() {
  const page = /** @type {{ RufflePlayer?: { newest(): { createPlayer(): HTMLElement & FlashBridge } } }} */ (window);
  if (!page.RufflePlayer) {
    const script = Object.assign(document.createElement("script"), { src: "ruffle/ruffle.js" });
    await new Promise((settle) => {
      script.onload = script.onerror = settle;
      document.head.append(script);
    });
  }
  if (!page.RufflePlayer) {
    throw new Error(
      "Browsers play Flash with Ruffle. Get its self-hosted package from ruffle.rs/downloads and unpack it into a " +
        "folder called ruffle beside this page, or export again with --ruffle DIR. Then serve this folder.",
    );
  }
  if (location.protocol === "file:") throw new Error("Ruffle cannot start from a disk. Serve this folder.");
  return page.RufflePlayer.newest().createPlayer();
}

/** Each message of the movie is dispatched on `window` as a `moorea` event.
 * @param {boolean} hasBackground */
function startFlashDemo(hasBackground) {
  /** @param {string} encoded */
  const mooreaMessage = (encoded) => dispatchEvent(new CustomEvent("moorea", { detail: JSON.parse(decodeURIComponent(encoded)) }));
  Object.assign(window, { mooreaMessage });

  startDemo(async () => {
    const player = control("stage").appendChild(await createRufflePlayer());
    player.style.cssText = "display:block;width:100%;height:100%";
    // Without a GPU, Ruffle answers this event with a dialog over the movie. Buttons need only pointer events.
    player.addEventListener("mouseover", (event) => event.stopPropagation(), true);
    const ready = new Promise((done) => addEventListener("moorea", done, { once: true }));
    await player.ruffle().load({
      url: "movie.swf",
      allowScriptAccess: true,
      autoplay: "on",
      contextMenu: "off",
      letterbox: "off",
      preferredRenderer: "wgpu-webgl",
      splashScreen: false,
      unmuteOverlay: "hidden",
      wmode: hasBackground ? "window" : "transparent",
    });
    await ready;
    // The movie is still inside its call to this page.
    await new Promise((done) => setTimeout(done));
    /** @param {string} name */
    const inFlash = (name = "setup") => name.replaceAll("\0", "\ufffd");
    return {
      player,
      play: (action, frame) => void player.mooreaPlay(inFlash(action), frame),
      async show(action, frame) {
        player.mooreaSeek(inFlash(action), frame);
        for (let drawn = 0; drawn < 2; drawn++) await new Promise(requestAnimationFrame);
      },
      action: () => player.mooreaAction(),
      frame: () => player.mooreaFrame(),
      onEvent: (listener) =>
        addEventListener("moorea", (message) => {
          const { type, name, data } = /** @type {CustomEvent} */ (message).detail;
          if (type === "event") listener({ name, data: data ?? undefined });
        }),
    };
  });
}
