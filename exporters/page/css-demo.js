// Connects this page's controls. The movie itself needs no script.
/* oxlint-disable no-unused-vars */

/** @param {{ name: string, className: string, fps: number, length: number }[]} actions */
function startCssDemo(actions) {
  const movie = /** @type {HTMLElement} */ (control("stage").firstElementChild);
  /** Lands on the near side of a jump in spite of rounding. */
  const LATE_MS = 0.005;
  let current = actions[0], isSeeking = false;

  /** @type {(state: string, name: string | undefined, frame: number) => Promise<unknown>} */
  const go = (state, name, frame) => {
    const next = actions.find((action) => action.name === name) ?? current;
    const restarts = state === "running" && frame === 0;
    movie.classList.remove(current.className);
    // Asking for the animations while the class is off ends them, so that the first frame's events fire again.
    if (restarts) movie.getAnimations();
    movie.classList.add(next.className);
    // The browser reports the events that a seek passes, just before its next frame.
    isSeeking = !restarts;
    requestAnimationFrame(() => (isSeeking = state === "paused"));
    movie.style.animationPlayState = state;
    current = next;
    const time = (Math.min(Math.max(frame, 0), current.length) * 1000) / current.fps + LATE_MS;
    // A loop at its full length has already started again.
    const latest = frame < current.length ? time : time - 1.5 * LATE_MS;
    for (const animation of movie.getAnimations({ subtree: true })) animation.currentTime = latest;
    return Promise.all(movie.getAnimations().map((animation) => animation.ready));
  };

  startDemo(() => ({
    play: (name, frame) => void go("running", name, frame),
    show: (name, frame) => go("paused", name, frame),
    frame: () => (movie.getAnimations()[0]?.effect?.getComputedTiming().progress ?? 0) * current.length,
    onEvent(listener) {
      for (const type of ["animationstart", "animationiteration"]) {
        movie.addEventListener(type, ({ target }) => {
          const { event: name, json } = /** @type {HTMLElement} */ (target).dataset;
          if (name !== undefined && !isSeeking) listener({ name, data: json && JSON.parse(json) });
        });
      }
    },
  }));
}
