/* oxlint-disable no-unused-vars */

/**
 * A large scene takes the wheel and the finger, so its stage must not need the page to scroll. A stage that is a screen
 * on a larger map shrinks to the window; one that is the whole map is cut to it.
 * @param {import("../runtime/data.js").Data} data
 * @returns {import("../runtime/moorea.js").StageOptions}
 */
function fitSceneToWindow({ scene, width, height }) {
  if (!scene || new URLSearchParams(location.search).has("frame")) return {};
  const [left, top, right, bottom] = scene.bounds, { style } = control("stage");
  // The controls, which may take two rows, and the stage's margins.
  const reservedHeight = 136, leastHeight = 240;
  if (right - left > width || bottom - top > height) {
    const room = `max(100dvh - ${reservedHeight}px, ${leastHeight}px)`;
    style.cssText = `width:min(${width}px, 100%, ${room} * ${width / height});height:auto;margin:24px auto`;
    return { fit: "contain" };
  }
  const size = {
    width: Math.min(width, document.documentElement.clientWidth),
    height: Math.min(height, Math.max(innerHeight - reservedHeight, leastHeight)),
  };
  Object.assign(style, { width: `${size.width}px`, height: `${size.height}px` });
  return size;
}

/**
 * @param {typeof import("../runtime/moorea.js")} runtime
 * @param {import("../runtime/data.js").Data} data
 * @param {string[]} atlas
 */
function startRuntimeDemo(runtime, data, atlas) {
  return startDemo(async () => {
    const stage = new runtime.Stage(control("stage"), fitSceneToWindow(data));
    const player = stage.add(await runtime.load(data, atlas));
    const driver = playerDriver(player, data.worn, (isRunning) => {
      stage.autoTick = isRunning;
      stage.tick(0);
    });
    return { runtime, stage, ...driver };
  });
}
