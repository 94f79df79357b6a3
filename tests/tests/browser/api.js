// Cases for the runtime's API, run by api.rs inside the page of the showcase's `auto` package.
// The showcase runs at 24 frames a second, with its document's origin at (20, 10).

const { Stage, load } = demo.runtime;
const { movie } = demo.player;
const FRAME = 1 / 24;

const tidy = (value) => JSON.stringify(value, (_, each) => (typeof each === "number" ? Number(each.toFixed(1)) : each));
const expect = (actual, expected) => {
  if (tidy(actual) !== tidy(expected)) throw new Error(`got ${tidy(actual)}, expected ${tidy(expected)}`);
};
const failure = (attempt) => Promise.resolve().then(attempt).then(() => "no error", (error) => error.message);
const frames = async (count) => {
  while (count--) await new Promise(requestAnimationFrame);
};

/** A stage whose renderer only remembers the parts of the last frame. */
function setUp(options = {}, style = "") {
  const element = document.body.appendChild(document.createElement("div"));
  element.style.cssText = style;
  const drawn = new Map();
  const renderer = {
    element: document.createElement("div"),
    begin: () => drawn.clear(),
    draw: (part) => drawn.set(part.layer, part),
  };
  const stage = new Stage(element, { renderer, autoTick: false, pixelRatio: 1, ...options });
  const player = stage.add(movie);
  const heard = [];
  player.on("event", ({ name }) => heard.push(name));
  for (const type of ["loop", "complete"]) player.on(type, ({ action }) => heard.push(`${type} ${action}`));
  return { element, stage, player, drawn, heard };
}

const PASS = ["start", "step", "rested", "end", "loop main"];

const cases = {
  "each event fires once, whatever the step"() {
    for (const steps of [1, 3, 48, 120, 1000]) {
      const { stage, heard } = setUp();
      for (let i = 0; i < steps; i++) stage.tick(2 / steps);
      stage.tick(FRAME);
      expect(heard, [...PASS, ...PASS, "start"]);
    }
  },

  "an event carries its data"() {
    const { stage, player } = setUp();
    let event;
    player.once("event", (each) => (event = each));
    stage.tick(1);
    expect(event, { name: "start", frame: 0, data: { of: "start" }, action: "main" });
  },

  "seeking fires nothing"() {
    const { stage, player, heard } = setUp();
    player.seek(15);
    stage.tick(FRAME);
    expect([heard, player.frame, player.seek(99).frame], [[], 16, 24]);
  },

  "an action that plays once rests at its end"() {
    const { stage, player, heard } = setUp();
    player.play("once");
    for (const seconds of [NaN, Infinity, -1, 5, 5]) stage.tick(seconds);
    expect([heard, player.frame, player.getTransform("shoulder").x], [["complete once"], 12, 160]);
  },

  "loop and speed override the action"() {
    const { stage, player, heard } = setUp();
    player.play("once", { loop: true, speed: 2 });
    stage.tick(7 * FRAME);
    expect([heard.splice(0), player.frame], [["loop once"], 2]);
    player.play("main", { loop: false });
    stage.tick(9);
    expect(heard.at(-1), "complete main");
  },

  "pause holds, and play goes on"() {
    const { stage, player } = setUp();
    player.seek(3).pause();
    stage.tick(1);
    expect([player.paused, player.frame], [true, 3]);
    player.play();
    stage.tick(FRAME);
    expect([player.paused, player.frame], [false, 4]);
  },

  "the queue follows on with the time left over"() {
    const { stage, player, heard } = setUp();
    player.queue("once").queue("main");
    stage.tick(38 * FRAME);
    expect([player.action, player.frame, heard.slice(4)], ["main", 2, ["complete main", "complete once", "start"]]);
  },

  "a listener may play another action"() {
    const { stage, player, heard } = setUp();
    player.on("event", ({ name }) => name === "step" && player.play("once"));
    stage.tick(3);
    expect([player.action, heard], ["once", ["start", "step"]]);
  },

  "a cross-fade moves from the old pose to the new"() {
    const { stage, player } = setUp();
    const x = () => player.getTransform("shoulder").x;
    player.play("once", { fade: 8 * FRAME });
    expect(x(), 40);
    stage.tick(4 * FRAME);
    expect(x(), (40 + 120) / 2);
    player.play("main", { fade: 2 * FRAME });
    expect(x(), 80);
    stage.tick(2 * FRAME);
    expect(x(), 40);
  },

  "off removes one listener or all"() {
    const { stage, player, heard } = setUp();
    const extra = () => heard.push("extra");
    player.on("loop", extra).off("loop", extra).off("event");
    stage.tick(1);
    expect(heard, ["loop main"]);
  },

  "an override moves a layer and its children until it is let go"() {
    const { player } = setUp();
    Object.assign(player, { x: 5, scaleX: 2, scaleY: 2 });
    const elbow = () => player.getTransform("elbow").world.slice(4);
    const keyed = elbow();
    player.setTransform("shoulder", { rotation: 90 });
    expect(elbow(), [5 + (20 + 40) * 2, (10 + 50 + 44) * 2]);
    player.setTransform("shoulder", null);
    expect(elbow(), keyed);
  },

  "a chain baked from IK still follows its parent"() {
    const { player } = setUp();
    const [x, y] = player.getTransform("shin").world.slice(4);
    expect(player.setTransform("hip", { x: 240 }).getTransform("shin").world.slice(4), [x + 10, y]);
  },

  "a name finds the bone for a transform and the drawn layer for an image"() {
    const { stage, player, drawn } = setUp();
    const source = document.createElement("canvas");
    player.setImage("tail", source);
    stage.tick(0);
    expect([player.getTransform("tail").x, drawn.get("tail").picture.source === source], [130, true]);
    expect([...drawn.get("tail").vertices.subarray(-2)], [source.width, source.height]);
  },

  "a replaced image keeps its pivot"() {
    const { stage, player, drawn } = setUp();
    const source = Object.assign(document.createElement("canvas"), { width: 128, height: 14 });
    player.setImage("back", source);
    stage.tick(0);
    // The pivot was (10, 14) of 64 × 28, and the layer is at (30, 160).
    expect(drawn.get("back").matrix, [1, 0, 0, 1, 30 - 20, 160 - 7]);
    player.setImage("back", null);
    stage.tick(0);
    expect(drawn.get("back").picture.source === source, false);
  },

  "hit tests follow outlines, front to back"() {
    const { player } = setUp();
    const points = [[370, 20], [388, 28], [192, 15], [205, 20], [55, 165], [40, 230]];
    const hits = points.map(([x, y]) => player.hitTest(x, y));
    expect(hits, [["button"], [], ["notched"], [], ["front", "back"], ["cloth"]]);
  },

  async "an unknown name is an error that says so"() {
    const { player } = setUp();
    for (const method of ["play", "queue", "setSkins", "getTransform", "setTransform", "setImage"]) {
      expect(await failure(() => player[method](method === "setSkins" ? ["x"] : "x")), 'Moorea: nothing is called "x"');
    }
    expect(await failure(() => load(mooreaMovies.sample, ["data:,"])), "Moorea: cannot load atlas page 0");
  },

  "fit modes place the stage in its element"() {
    const place = (fit, style) => {
      const { stage, drawn } = setUp({ fit }, style);
      stage.tick(0);
      const [a, , , d] = drawn.get("back").matrix;
      return [a, d, stage.renderer.element.offsetWidth, stage.renderer.element.offsetHeight];
    };
    const box = "width: 800px; height: 300px";
    expect(place("none", box), [1, 1, 400, 300]);
    expect(place("contain", box), [1, 1, 800, 300]);
    expect(place("cover", box), [2, 2, 800, 300]);
    expect(place("fill", box), [2, 1, 800, 300]);
    expect(place("contain", "width: 200px; padding: 9px"), [0.5, 0.5, 200, 150]);
  },

  "a canvas does not inflate an element that wraps it"() {
    const { element, stage } = setUp({ renderer: "canvas", fit: "contain", pixelRatio: 2 }, "display: inline-block");
    for (let i = 0; i < 3; i++) stage.tick(0);
    expect([element.offsetWidth, element.offsetHeight, stage.renderer.element.width], [400, 300, 800]);
  },

  async "the stage's own ticker waits while it is hidden"() {
    const { element, stage, player } = setUp({ autoTick: true }, "position: fixed; top: 0");
    await frames(5);
    expect(player.frame > 0, true);
    element.hidden = true;
    await frames(5);
    const { frame } = player;
    await frames(5);
    expect(player.frame === frame, true);
    stage.destroy();
  },

  "many players share WebGL draw calls"() {
    const { stage } = setUp({ renderer: "webgl" });
    const gl = stage.renderer.element.getContext("webgl");
    const countCalls = () => {
      let calls = 0;
      gl.drawElements = () => calls++;
      stage.tick(0);
      return calls;
    };
    const alone = countCalls();
    for (let i = 0; i < 9; i++) stage.add(movie);
    // Only a change of blend ends a batch, so each player's first joins the last of the one behind.
    expect(countCalls(), 10 * alone - 9);
  },

  "players that share a pose look as they do with one each"() {
    const count = 6, [together, apart] = [0, 1].map(() => {
      const stage = new Stage(document.body, { renderer: "webgl", width: 600, height: 300, autoTick: false, pixelRatio: 1 });
      for (let i = 0; i < count; i++) Object.assign(stage.add(movie), { x: (i % 3) * 200, y: (i % 2) * 150, scaleX: 0.5, scaleY: 0.5 });
      return stage;
    });
    expect(typeof together.renderer.lendPose, "function");
    delete apart.renderer.lendPose;
    const pixelsOf = (stage) => {
      const gl = stage.renderer.element.getContext("webgl"), pixels = new Uint32Array(600 * 300);
      stage.tick(0.7 * FRAME);
      gl.readPixels(0, 0, 600, 300, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(pixels.buffer));
      return pixels;
    };
    const patch = Object.assign(document.createElement("canvas"), { width: 30, height: 50 });
    patch.getContext("2d").fillRect(0, 0, 30, 50);
    const changes = [
      (player) => player.seek(11),
      (player) => player.setSkins(["night"]),
      (player) => player.play("once"),
      (player) => player.setTransform("shoulder", { rotation: 70 }),
      (player) => player.setSkins(["night", "armed"]).pause(),
      (player) => player.play("main", { fade: 0.3 }).hitTest(40, 40),
      (player) => player.setTransform("shoulder", null).setSkins([]),
      (player) => player.play("once", { fade: 0.2 }).queue("main", { fade: 0.1 }),
      (player) => player.play("main").seek(13).getTransform("elbow"),
      (player) => player.y || player.setImage("elbow", patch),
      (player) => player.y || player.setImage("elbow", null),
    ];
    let before;
    for (let step = 0; step < changes.length * count; step++) {
      // Each change comes to each player, and to the next, which then differs in little but its place.
      for (const { players } of [together, apart]) {
        for (const index of [step, step + 1]) changes[step % changes.length](players[index % count]);
      }
      const [shared, own] = [together, apart].map(pixelsOf);
      expect([step, shared.findIndex((pixel, i) => pixel !== own[i])], [step, -1]);
      expect(own.some((pixel, i) => pixel !== before?.[i]), true);
      before = own;
    }
    for (const stage of [together, apart]) stage.destroy();
  },

  "destroying leaves nothing behind, even from a listener"() {
    for (const renderer of ["dom", "canvas", "webgl"]) {
      const { element, stage, player, heard } = setUp({ renderer });
      const second = stage.add(movie);
      player.once("event", () => player.destroy());
      stage.tick(1);
      expect([heard, stage.players.length, stage.players[0] === second], [["start"], 1, true]);
      second.once("event", () => stage.destroy());
      stage.tick(1);
      expect([element.children.length, stage.players.length], [0, 0]);
    }
  },
};

// oxlint-disable-next-line no-unused-vars
async function runCases() {
  const outcomes = {};
  for (const [name, run] of Object.entries(cases)) outcomes[name] = (await failure(run)).replace("no error", "ok");
  return outcomes;
}
