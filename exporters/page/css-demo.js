// Connects this page's controls. The movie itself needs no script.
/* oxlint-disable no-unused-vars */

/**
 * @param {{ name: string, className: string, fps: number, length: number, plays: number, next: number | null }[]} actions
 */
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
    // It also brings back those of an action that has handed over to the next.
    if (restarts || next.next !== null) movie.getAnimations();
    // Whoever asks for a frame gets it, and not the poster.
    if (state === "paused") movie.dataset.motion = "";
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
    // The next call may cancel an animation before it is ready, which rejects its promise.
    return Promise.allSettled(movie.getAnimations().map((animation) => animation.ready));
  };

  /** The frame of whichever action the chain has reached. */
  const frameNow = () => {
    let seconds = Number(movie.getAnimations()[0]?.currentTime ?? 0) / 1000;
    for (let action = current; ; action = actions[action.next]) {
      const frames = seconds * action.fps;
      if (!action.plays || frames < action.length * action.plays) return Math.max(frames, 0) % (action.length || 1);
      if (action.next === null) return action.length;
      seconds -= (action.length * action.plays) / action.fps;
    }
  };

  startDemo(() => ({
    play: (name, frame) => void go("running", name, frame),
    show: (name, frame) => go("paused", name, frame),
    frame: frameNow,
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
