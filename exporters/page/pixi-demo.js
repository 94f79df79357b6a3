/* oxlint-disable no-unused-vars */

/**
 * @param {typeof import("../runtime/moorea-pixi.js")} runtime
 * @param {{ worn: string[] }} data
 * @param {string[]} atlas
 */
function startRuntimeDemo(runtime, data, atlas) {
  return startDemo(async () => {
    const { PIXI } = /** @type {{ PIXI?: typeof import("pixi.js") }} */ (window);
    if (!PIXI) {
      throw new Error("PixiJS is missing. Run `npm install pixi.js`, and copy its dist/pixi.min.js beside this page.");
    }
    const movie = await runtime.load(data, atlas), { width, height, background } = movie;
    const app = new PIXI.Application();
    const backdrop = background ? { background } : { backgroundAlpha: 0 };
    await app.init({ width, height, resolution: devicePixelRatio, autoDensity: true, ...backdrop });
    control("stage").append(app.canvas);
    const container = app.stage.addChild(runtime.createContainer(PIXI, movie, { ticker: app.ticker }));
    const driver = playerDriver(container.player, data.worn, (isRunning) => {
      if (isRunning) app.start();
      else app.stop();
      app.render();
    });
    return { runtime, app, container, ...driver };
  });
}
