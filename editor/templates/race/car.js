// How a car handles. It points along `heading` and travels along `course`; the angle between them is the drift.
// Lengths are the project's pixels, times are seconds and angles are radians.

const TOP_SPEED = { road: 255, sand: 165, boost: 350 };
/** How quickly the speed nears its top, and how much of it sliding sideways rubs off. */
const PICKUP = 1.5, SCRUB = 0.45;
/** `turn` swings the heading. `grip` pulls the course after it, so less of it is a longer slide. */
const GRIPPING = { turn: 1.55, grip: 10 }, DRIFTING = { turn: 2.45, grip: 3 };
/** How quickly the steering follows the keys, the tyres let go, and they bite again. */
const STEERING_RATE = 9, LOOSENING_RATE = 8, BITING_RATE = 4;
const SLIDING_SLIP = 0.3, SLIDING_SPEED = 110, CHARGE_SECONDS = 0.7, BOOST_SECONDS = 0.7;
/** Against another, a car is a capsule: this far either way along its heading, and this thick around that. */
const CAR_REACH = 11, CAR_RADIUS = 16;
const PAD_RADIUS = 28, BOUNCE = 0.35, HARD_KNOCK = 60, BARRIER_TURN = 6;

const clamp = (value, limit) => Math.min(Math.max(value, -limit), limit);
const mix = (from, to, share) => from + (to - from) * share;

window.Car = class {
  speed = 0;
  /** From -1, full left, to 1. */
  steering = 0;
  /** A slide fills it. Letting go of the drift when it is at 1 boosts. */
  charge = 0;
  boostSecondsLeft = 0;
  isOnSand = false;
  /** Where it last hit something hard. Whoever shows that clears it. */
  knock = null;
  /** From 0, gripping, to 1, drifting. */
  #looseness = 0;

  /** `progress` is its distance from the start line, over all laps. `pace` is its share of the top speed. */
  constructor(track, { name, progress, lane, pace }) {
    const { x, y, angle } = track.at(progress, lane);
    Object.assign(this, { track, name, progress, lane, pace, x, y, heading: angle, course: angle });
  }

  get slip() {
    return wrapAngle(this.heading - this.course);
  }

  get isSliding() {
    return Math.abs(this.slip) > SLIDING_SLIP && this.speed > SLIDING_SPEED;
  }

  /** `steer` is from -1 to 1, and `drift` is the handbrake. The throttle is always open. */
  drive({ steer, drift }, seconds) {
    this.steering = mix(this.steering, steer, STEERING_RATE * seconds);
    this.#looseness = mix(this.#looseness, drift ? 1 : 0, (drift ? LOOSENING_RATE : BITING_RATE) * seconds);
    const turn = mix(GRIPPING.turn, DRIFTING.turn, this.#looseness), grip = mix(GRIPPING.grip, DRIFTING.grip, this.#looseness);
    this.heading += this.steering * turn * Math.min(this.speed / SLIDING_SPEED, 1) * seconds;
    this.course += this.slip * grip * seconds;

    this.#chargeBoost(drift, seconds);
    const topSpeed = this.pace * TOP_SPEED[this.boostSecondsLeft > 0 ? "boost" : this.isOnSand ? "sand" : "road"];
    const pickup = this.boostSecondsLeft > 0 || this.isOnSand ? 2 * PICKUP : PICKUP;
    this.speed += ((topSpeed - this.speed) * pickup - this.speed * SCRUB * Math.sin(this.slip) ** 2) * seconds;
    this.x += Math.cos(this.course) * this.speed * seconds;
    this.y += Math.sin(this.course) * this.speed * seconds;
    this.#keepToTrack(seconds);
  }

  /** The controls with which a rival follows its lane: it aims ahead, and drifts where the road bends. */
  autopilot() {
    const { track, progress } = this, aim = track.at(progress + 60 + 0.25 * this.speed, this.lane);
    const error = wrapAngle(Math.atan2(aim.y - this.y, aim.x - this.x) - this.course - 0.4 * this.slip);
    const bend = wrapAngle(track.at(progress + 150).angle - track.at(progress + 20).angle);
    return { steer: clamp(3 * error, 1), drift: Math.abs(bend) > 0.5 };
  }

  collideWith(other) {
    const near = this.#nearestTo(other), far = other.#nearestTo(this);
    const overlap = 2 * CAR_RADIUS - Math.hypot(near.x - far.x, near.y - far.y);
    if (overlap <= 0) return;
    const away = Math.atan2(near.y - far.y, near.x - far.x);
    const closing = other.#speedAlong(away) - this.#speedAlong(away);
    this.#push(away, overlap / 2, closing / 2);
    other.#push(away + Math.PI, overlap / 2, closing / 2);
  }

  #chargeBoost(drift, seconds) {
    const isOnPad = this.track.pads.some(({ x, y }) => Math.hypot(x - this.x, y - this.y) < PAD_RADIUS);
    this.boostSecondsLeft = isOnPad || (!drift && this.charge === 1) ? BOOST_SECONDS : this.boostSecondsLeft - seconds;
    if (!drift) this.charge = 0;
    else if (this.isSliding) this.charge = Math.min(this.charge + seconds / CHARGE_SECONDS, 1);
  }

  #keepToTrack(seconds) {
    const { length } = this.track, { distance, offset, angle } = this.track.locate(this.x, this.y);
    this.progress = distance + Math.round((this.progress - distance) / length) * length;
    this.isOnSand = Math.abs(offset) > Track.sandOffset;
    const overlap = Math.abs(offset) - Track.barrierOffset, inward = angle - (Math.sign(offset) * Math.PI) / 2;
    if (overlap <= 0) return;
    this.#push(inward, overlap, -this.#speedAlong(inward));
    // There is no reverse gear, so the barrier turns the car down the road.
    this.heading += wrapAngle(angle - this.heading) * BARRIER_TURN * seconds;
    this.charge = 0;
  }

  #nearestTo({ x, y }) {
    const cos = Math.cos(this.heading), sin = Math.sin(this.heading);
    const along = clamp(((x - this.x) * cos + (y - this.y) * sin) / 2, CAR_REACH);
    return { x: this.x + along * cos, y: this.y + along * sin };
  }

  #speedAlong(angle) {
    return this.speed * Math.cos(this.course - angle);
  }

  /** Moves it out of what it has hit, and bounces it if it was going into that. */
  #push(angle, distance, closingSpeed) {
    const cos = Math.cos(angle), sin = Math.sin(angle), kick = Math.max(closingSpeed, 0) * (1 + BOUNCE);
    this.x += cos * distance;
    this.y += sin * distance;
    const vx = Math.cos(this.course) * this.speed + cos * kick, vy = Math.sin(this.course) * this.speed + sin * kick;
    this.speed = Math.hypot(vx, vy);
    this.course = Math.atan2(vy, vx);
    if (kick > HARD_KNOCK) this.knock = { x: this.x - cos * CAR_RADIUS, y: this.y - sin * CAR_RADIUS };
  }
};
