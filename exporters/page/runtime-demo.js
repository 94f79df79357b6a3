/* oxlint-disable no-unused-vars */

/**
 * @param {typeof import("../runtime/moorea.js")} runtime
 * @param {{ worn: string[] }} data
 * @param {string[]} atlas
 */
function startRuntimeDemo(runtime, data, atlas) {
  return startDemo(async () => {
    const movie = await runtime.load(data, atlas);
    const stage = new runtime.Stage(control("stage"));
    const player = stage.add(movie);
    return {
      runtime,
      stage,
      player,
      skins: movie.skins.map(({ name }) => name),
      setSkins: (skins) => player.setSkins([...data.worn, ...skins]),
      frame: () => player.frame,
      onEvent: (listener) => player.on("event", listener),
      play(action, frame) {
        player.play(action).seek(frame);
        stage.autoTick = true;
      },
      show(action, frame) {
        player.play(action).seek(frame).pause();
        stage.autoTick = false;
        stage.tick(0);
      },
    };
  });
}
