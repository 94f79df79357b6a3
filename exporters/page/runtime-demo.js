/* oxlint-disable no-unused-vars */

/**
 * @param {typeof import("../runtime/moorea.js")} runtime
 * @param {{ worn: string[] }} data
 * @param {string[]} atlas
 */
function startRuntimeDemo(runtime, data, atlas) {
  return startDemo(async () => {
    const stage = new runtime.Stage(control("stage"));
    const player = stage.add(await runtime.load(data, atlas));
    const driver = playerDriver(player, data.worn, (isRunning) => {
      stage.autoTick = isRunning;
      stage.tick(0);
    });
    return { runtime, stage, ...driver };
  });
}
