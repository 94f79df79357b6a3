// Stages for allocation.rs to watch, inside the page of an `auto` package.

/** A loop of the fixtures is at most a second, so every watch sees each key and the loop's end. */
const STEP_SECONDS = 1 / 61, WATCHED_FRAMES = 64;

/** Each gets three players of the movie's first action. */
const scenes = {
  showcase([, fading, posed]) {
    fading.play("once", { loop: true, fade: 1e4 });
    posed.setSkins(["night", "armed"]).setTransform("shoulder", { rotation: 30.5 }).seek(7.3).on("click", () => {});
  },
  masks([, fading, dressed]) {
    fading.play("left", { fade: 1e4 });
    dressed.setSkins(["ringed"]).seek(7.3);
  },
  buttons(players, stage) {
    for (const player of players) player.play("idle");
    stage.tick(0);
    stage.renderer.element.nextSibling.querySelector("a").dispatchEvent(new PointerEvent("pointerenter"));
  },
  texts([, changed]) {
    for (const name of ["plain", "round", "stencil"]) changed.setText(name, "Sold out");
  },
};

// oxlint-disable-next-line no-unused-vars
function startWatch(scene, renderer) {
  // The test is the clock. The browser's own makes a number for each frame.
  window.requestAnimationFrame = () => 0;
  // Few pixels, since the test's browser has no graphics card.
  const element = document.body.appendChild(document.createElement("div"));
  element.style.cssText = "width: 60px; height: 45px";
  const stage = new demo.runtime.Stage(element, { renderer, fit: "contain", autoTick: false });
  // Nor could it draw thousands of frames in time. These two calls take only integers, and return nothing.
  if (renderer === "webgl") Object.assign(stage.renderer.element.getContext("webgl"), { drawElements() {}, drawArrays() {} });
  const players = [0, 1.5, 3].map((x) => Object.assign(stage.add(demo.player.movie), { x }));
  scenes[scene](players, stage);
  const run = (passes) => {
    for (let i = 0; i < passes * WATCHED_FRAMES; i++) stage.tick(STEP_SECONDS);
  };
  return {
    players,
    run,
    /** How many times one pass writes to an attribute, such as a style. */
    countWrites() {
      const observer = new MutationObserver(() => {});
      observer.observe(element, { attributes: true, subtree: true });
      run(1);
      const { length } = observer.takeRecords();
      observer.disconnect();
      return length;
    },
  };
}
