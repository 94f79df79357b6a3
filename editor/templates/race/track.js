// The track's shape, which is read from the project: a curve through the "waypoint" layers, and the "pad" layers.

const POINTS_PER_WAYPOINT = 16;

/** The same angle, from -π to π. */
window.wrapAngle = (radians) => Math.atan2(Math.sin(radians), Math.cos(radians));

/** A Catmull-Rom spline: `t` of the way from `b` to `c`. */
const curve = ([a, b, c, d], t) => b + (t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)))) / 2;

window.Track = class {
  /** How far from the centre line a car's middle is when it reaches the sand, and the barrier. */
  static sandOffset = 50;
  static barrierOffset = 61;

  /** Of one lap, in pixels. A `distance` is measured along it from waypoint 1, and an `offset` to its right. */
  length = 0;
  #points;

  /** `player` must not have been moved yet, so that its stage pixels are the project's. */
  constructor(movie, player) {
    const placesOf = (kind) => movie.layers
      .map(({ name }) => name)
      .filter((name) => new RegExp(`^${kind} \\d+$`).test(name))
      .sort((a, b) => a.localeCompare(b, "en", { numeric: true }))
      .map((name) => player.getTransform(name).world)
      .map((world) => ({ x: world[4], y: world[5] }));
    this.pads = placesOf("pad");

    this.#points = placesOf("waypoint").flatMap((_, index, waypoints) => {
      const around = [-1, 0, 1, 2].map((step) => waypoints.at((index + step) % waypoints.length));
      return Array.from({ length: POINTS_PER_WAYPOINT }, (_, step) => ({
        x: curve(around.map(({ x }) => x), step / POINTS_PER_WAYPOINT),
        y: curve(around.map(({ y }) => y), step / POINTS_PER_WAYPOINT),
      }));
    });
    this.#points.forEach((point, index, points) => {
      const next = points[(index + 1) % points.length];
      point.distance = this.length;
      point.angle = Math.atan2(next.y - point.y, next.x - point.x);
      this.length += Math.hypot(next.x - point.x, next.y - point.y);
    });
  }

  /** The `x` and `y` of a place on the track, and the road's `angle` there. */
  at(distance, offset = 0) {
    const inLap = distance - Math.floor(distance / this.length) * this.length;
    const { x, y, angle, distance: start } = this.#points.findLast((point) => point.distance <= inLap) ?? this.#points[0];
    const along = inLap - start, cos = Math.cos(angle), sin = Math.sin(angle);
    return { x: x + along * cos - offset * sin, y: y + along * sin + offset * cos, angle };
  }

  /** The `distance` and `offset` of a point, and the road's `angle` there. */
  locate(x, y) {
    const gapSquared = (point) => (point.x - x) ** 2 + (point.y - y) ** 2;
    const nearest = this.#points.reduce((best, point) => (gapSquared(point) < gapSquared(best) ? point : best));
    const { angle } = nearest, dx = x - nearest.x, dy = y - nearest.y, cos = Math.cos(angle), sin = Math.sin(angle);
    return { distance: nearest.distance + dx * cos + dy * sin, offset: dy * cos - dx * sin, angle };
  }
};
