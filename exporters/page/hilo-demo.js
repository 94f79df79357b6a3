/* oxlint-disable no-unused-vars */

/**
 * `?renderer=dom` or `webgl` picks another of Hilo's renderers than Canvas.
 * @param {typeof import("../runtime/moorea-hilo.js")} runtime
 * @param {{ worn: string[] }} data
 * @param {string[]} atlas
 */
function startRuntimeDemo(runtime, data, atlas) {
  return startDemo(async () => {
    if (!("Hilo" in window)) {
      throw new Error("Hilo is missing. Run `npm install hilojs`, and copy its hilo-standalone.js beside this page.");
    }
    const movie = await runtime.load(data, atlas), { width, height, background } = movie;
    const renderType = new URLSearchParams(location.search).get("renderer") ?? "canvas";
    const stage = new Hilo.Stage({ container: control("stage"), renderType, width, height });
    const view = runtime.createView(Hilo, movie, { background: renderType === "dom" ? background : null });
    if (background && renderType !== "dom") {
      // Hilo's WebGL renderer draws no backgrounds, and blends need one to work on.
      const image = Object.assign(document.createElement("canvas"), { width: 1, height: 1 });
      const context = /** @type {CanvasRenderingContext2D} */ (image.getContext("2d"));
      Object.assign(context, { fillStyle: background }).fillRect(0, 0, 1, 1);
      stage.addChild(Object.assign(new Hilo.Bitmap({ image }), { width, height }));
    }
    stage.addChild(view);
    // Hilo measures the stage's place once, and the page moves it when the window changes size.
    control("stage").addEventListener("pointerover", () => stage.updateViewport());
    const ticker = new Hilo.Ticker(60);
    ticker.addTick(stage);
    const driver = playerDriver(view.player, data.worn, (isRunning) => {
      if (isRunning) ticker.start(true);
      else ticker.stop();
      stage.tick(0);
    });
    return { runtime, stage, view, ...driver };
  });
}
