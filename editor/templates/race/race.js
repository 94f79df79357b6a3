// The rules: the grid, the laps, the clock and the order. Nothing here draws.

/** The first is the player's. The others wear the project's skin of their name. */
const GRID = [
  { name: "red", progress: -176, lane: 20, pace: 1 },
  { name: "blue", progress: -134, lane: -20, pace: 0.8 },
  { name: "yellow", progress: -92, lane: 20, pace: 0.86 },
  { name: "violet", progress: -50, lane: -20, pace: 0.92 },
];
/** Short steps keep the handling the same at any frame rate. */
const LONGEST_STEP_SECONDS = 1 / 120;

window.Race = class {
  static laps = 3;

  hasStarted = false;
  seconds = 0;
  /** The cars that have finished, in order, with their times. */
  results = new Map();

  constructor(track) {
    this.track = track;
    this.cars = GRID.map((place) => new Car(track, place));
    this.own = this.cars[0];
  }

  /** The player's, from 1. */
  get lap() {
    return Math.min(Math.max(Math.ceil(this.own.progress / this.track.length), 1), Race.laps);
  }

  get isOver() {
    return this.results.has(this.own);
  }

  /** The cars, from first to last. */
  get order() {
    const racing = this.cars.filter((car) => !this.results.has(car));
    return [...this.results.keys(), ...racing.sort((a, b) => b.progress - a.progress)];
  }

  /** `controls` holds any of "left", "right" and "drift". */
  update(controls, seconds) {
    if (!this.hasStarted) return;
    const wanted = { steer: controls.has("right") - controls.has("left"), drift: controls.has("drift") };
    const steps = Math.ceil(seconds / LONGEST_STEP_SECONDS);
    for (let step = 0; step < steps; step++) this.#step(wanted, seconds / steps);
  }

  #step(wanted, seconds) {
    this.seconds += seconds;
    this.cars.forEach((car, index) => {
      car.drive(car === this.own && !this.isOver ? wanted : car.autopilot(), seconds);
      for (const other of this.cars.slice(0, index)) car.collideWith(other);
      if (car.progress >= Race.laps * this.track.length && !this.results.has(car)) this.results.set(car, this.seconds);
    });
  }
};
