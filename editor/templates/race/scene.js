// Shows a race with Moorea. The island, each car, each puff of smoke and the signs are players of the one movie,
// and each plays the action that shows only its own layers.

/** The stage is a square that covers the window, so a tall screen sees as much as a wide one. */
const STAGE_SIZE = 860;
const LOOK_AHEAD_SECONDS = 0.5, CAMERA_RATE = 3.5;
const REAR_AXLE = -14, REAR_WHEEL = 13, WHEEL_LOCK_DEGREES = 28;
/** How far a car goes between two skid marks, which is the length of that picture, and between two puffs. */
const SKID_LENGTH = 22, PUFF_GAP = 15;
/** The width that the widest sign needs. */
const SIGN_WIDTH = 620;
const DEPTH = { island: 0, ground: 1, smoke: 2, rivals: 3, own: 4, sparks: 5, signs: 6 };

const degrees = (radians) => (radians * 180) / Math.PI;

window.Scene = class {
  /** The point of the project in the middle of the window, and stage pixels for each of its own. */
  #camera;
  /** By car: its player, where its last skid mark ended, and how far it had come at its last puff. */
  #shown = new Map();
  /** Effects that have faded out, to be used again. */
  #spare = [];
  /** By player, its `DEPTH`. */
  #depths = new WeakMap();

  constructor(element, movie, renderer) {
    Object.assign(this, { element, movie });
    this.stage = new Moorea.Stage(element, { renderer, width: STAGE_SIZE, height: STAGE_SIZE, fit: "cover", autoTick: false });
    this.island = this.#add(DEPTH.island).play("demo");
    // By its end, the countdown has faded out.
    this.signs = this.#add(DEPTH.signs).play("countdown").seek(Infinity);
    this.#camera = this.#wholeIsland();
  }

  /** Puts a race's cars on the grid, and counts down. */
  start(race) {
    this.island.play("island");
    this.signs.play("countdown");
    for (const { player } of this.#shown.values()) player.destroy();
    this.#shown.clear();
    for (const car of race.cars) {
      const player = car === race.own ? this.#add(DEPTH.own) : this.#add(DEPTH.rivals).setSkins([car.name]);
      this.#shown.set(car, { player, skid: null, puffedAt: 0 });
    }
  }

  /** With no race, it shows the whole island. */
  draw(race, seconds) {
    for (const [car, shown] of this.#shown) {
      this.#showCar(car, shown.player);
      this.#leaveSkid(car, shown);
      this.#leavePuff(car, shown);
    }
    const wanted = race ? this.#aheadOf(race.own) : this.#wholeIsland(), share = 1 - Math.exp(-CAMERA_RATE * seconds);
    for (const key in wanted) this.#camera[key] += (wanted[key] - this.#camera[key]) * share;

    const players = this.stage.players.sort((a, b) => this.#depths.get(a) - this.#depths.get(b));
    for (const player of players) this.#look(player, player === this.signs ? this.#signView() : this.#camera);
    this.stage.tick(seconds);
  }

  #showCar(car, player) {
    const action = car.boostSecondsLeft > 0 ? "boost" : car.charge === 1 ? "charged" : "drive";
    if (player.action !== action) player.play(action);
    player.setTransform("car", { x: car.x, y: car.y, rotation: degrees(car.heading) });
    // In a slide, the front wheels point where the car is going.
    const rotation = car.steering * WHEEL_LOCK_DEGREES - (car.isSliding ? 1.3 * degrees(car.slip) : 0);
    for (const wheel of ["left wheel", "right wheel"]) player.setTransform(wheel, { rotation });
    if (car.knock) this.#playEffect("bump", DEPTH.sparks, car.knock);
    car.knock = null;
  }

  #leaveSkid(car, shown) {
    const from = shown.skid, to = this.#pointOn(car, REAR_AXLE, 0);
    if (!from || !car.isSliding) {
      shown.skid = car.isSliding ? to : null;
      return;
    }
    const length = Math.hypot(to.x - from.x, to.y - from.y);
    if (length < SKID_LENGTH) return;
    const rotation = degrees(Math.atan2(to.y - from.y, to.x - from.x));
    const middle = { x: (from.x + to.x) / 2, y: (from.y + to.y) / 2 };
    this.#playEffect("skid", DEPTH.ground, { ...middle, rotation, scaleX: length / SKID_LENGTH });
    shown.skid = to;
  }

  #leavePuff(car, shown) {
    if (!(car.isSliding || car.isOnSand) || Math.abs(car.progress - shown.puffedAt) < PUFF_GAP) return;
    shown.puffedAt = car.progress;
    const wheel = this.#pointOn(car, 1.6 * REAR_AXLE, Math.random() < 0.5 ? -REAR_WHEEL : REAR_WHEEL);
    this.#playEffect(car.isOnSand ? "dust" : "smoke", DEPTH.smoke, { ...wheel, rotation: 360 * Math.random() });
  }

  #playEffect(action, depth, transform) {
    const player = this.#spare.pop() ?? this.#add(depth);
    this.#depths.set(player, depth);
    player.play(action).setTransform("effect", transform);
    player.once("complete", () => this.#spare.push(player));
  }

  #add(depth) {
    const player = this.stage.add(this.movie);
    this.#depths.set(player, depth);
    return player;
  }

  #pointOn({ x, y, heading }, forward, right) {
    const cos = Math.cos(heading), sin = Math.sin(heading);
    return { x: x + forward * cos - right * sin, y: y + forward * sin + right * cos };
  }

  #look(player, { x, y, zoom }) {
    player.scaleX = player.scaleY = zoom;
    player.x = STAGE_SIZE / 2 - x * zoom;
    player.y = STAGE_SIZE / 2 - y * zoom;
  }

  #aheadOf({ x, y, course, speed }) {
    const reach = speed * LOOK_AHEAD_SECONDS;
    return { x: x + Math.cos(course) * reach, y: y + Math.sin(course) * reach, zoom: 1 };
  }

  #wholeIsland() {
    const { width, height } = this.movie, seen = this.#seenSize();
    return { x: width / 2, y: height / 2, zoom: Math.min(seen.width / width, seen.height / height) };
  }

  #signView() {
    const { width, height } = this.#seenSize(), zoom = Math.min(width / SIGN_WIDTH, 0.66);
    return { x: this.movie.width / 2, y: this.movie.height / 2 + height / 5 / zoom, zoom };
  }

  /** How much of the stage the window shows. */
  #seenSize() {
    const width = this.element.clientWidth || 1, height = this.element.clientHeight || 1;
    const scale = STAGE_SIZE / Math.max(width, height);
    return { width: width * scale, height: height * scale };
  }
};
