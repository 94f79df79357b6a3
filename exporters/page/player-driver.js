/* oxlint-disable no-unused-vars */

/**
 * @template {import("../runtime/moorea.js").Player} Player
 * @param {Player} player
 * @param {string[]} wornSkins
 * @param {(isRunning: boolean) => void} run Draws the player as it is, and starts or stops its clock.
 * @returns {DemoDriver & { player: Player }}
 */
function playerDriver(player, wornSkins, run) {
  // Buttons and the camera need the clock even while the player is paused. A page that asks for one frame gets no more.
  const isInteractive = "buttons" in player.movie || "scene" in player.movie;
  const runsPaused = isInteractive && !new URLSearchParams(location.search).has("frame");
  return {
    player,
    skins: player.movie.skins.map(({ name }) => name),
    setSkins: (skins) => player.setSkins([...wornSkins, ...skins]),
    action: () => player.action,
    frame: () => player.frame,
    onEvent: (listener) => player.on("event", listener),
    play(action, frame) {
      player.play(action).seek(frame);
      run(true);
    },
    show(action, frame) {
      player.play(action).seek(frame).pause();
      run(runsPaused);
    },
  };
}
