// One way to drive the real Hilo, under each of its renderers, and the real PixiJS. It runs in a package's own page.
/* oxlint-disable no-unused-vars */

const SCENE = { width: 1100, height: 760 };

/** Each makes a grey scene in `parent` that moves only on `tick`, or on the engine's own ticker after `run`. */
const scenes = {
  async hilo(parent, renderType) {
    // So small that one mesh fills it.
    Hilo.WebGLRenderer.MAX_BATCH_NUM = 7;
    const stage = new Hilo.Stage({ container: parent, renderType, ...SCENE });
    if (stage.renderer.renderType !== renderType) throw new Error(`Hilo chose ${stage.renderer.renderType}`);
    const image = Object.assign(document.createElement("canvas"), { width: 1, height: 1 });
    Object.assign(image.getContext("2d"), { fillStyle: "#808080" }).fillRect(0, 0, 1, 1);
    stage.addChild(new Hilo.Bitmap({ image, ...SCENE, background: "#808080" }));
    const background = renderType === "dom" ? "#808080" : null;
    const ticker = new Hilo.Ticker(60);
    ticker.addTick(stage);
    return {
      root: stage,
      group: (within, properties) => new Hilo.Container(properties).addTo(within),
      hero: (within) => demo.runtime.createView(Hilo, demo.player.movie, { background }).addTo(within),
      tick: (seconds) => stage.tick(seconds * 1000),
      run: () => ticker.start(),
      destroy: () => ticker.stop(),
    };
  },

  async pixi(parent) {
    const app = new PIXI.Application();
    await app.init({ ...SCENE, background: "#808080", autoStart: false });
    parent.append(app.canvas);
    app.ticker.minFPS = 0.1;
    return {
      root: app.stage,
      group: (within, { rotation = 0, scaleX = 1, scaleY = 1, ...rest }) =>
        within.addChild(new PIXI.Container({ angle: rotation, scale: { x: scaleX, y: scaleY }, ...rest })),
      hero: (within) => within.addChild(demo.runtime.createContainer(PIXI, demo.player.movie, { ticker: app.ticker })),
      tick(seconds) {
        app.ticker.lastTime = 0;
        if (seconds) app.ticker.update(seconds * 1000);
        else app.render();
      },
      run: () => app.start(),
      destroy: () => app.destroy(true, { children: true, texture: true, textureSource: true }),
    };
  },
};

/** Three heroes: one plain, one under two turned and scaled parents, and one mirrored, tinted and faded. */
async function buildScene(engine, renderer, alpha) {
  const parent = document.getElementById("stage");
  parent.replaceChildren();
  Object.assign(parent.style, { width: `${SCENE.width}px`, height: `${SCENE.height}px` });
  const scene = (window.scene = await scenes[engine](parent, renderer));
  const turned = scene.group(scene.group(scene.root, { x: 560, y: 10, rotation: 20 }), { x: 10, scaleX: 1.25, scaleY: 1.1 });
  const mirrored = scene.group(scene.root, { x: 410, y: 400, scaleX: -1, alpha });
  window.heroes = [scene.root, turned, mirrored].map(scene.hero);
  heroes[2].tint = 0xff99cc;
  heroes[1].player.seek(4);
  heroes[2].player.play("main", { speed: 2 });
  window.heard = [];
  for (const type of ["event", "loop"]) heroes[0].player.on(type, ({ name }) => heard.push(name ?? type));
  heroes[1].player.on("click", ({ layer, x, y }) => heard.push([layer, Math.round(x), Math.round(y)]));
}

const painted = () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));

/** Whether a hero has left the scene and its clock. */
const isGone = (hero) => !hero.parent && hero.player.action === undefined;
