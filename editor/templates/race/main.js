// The page: the choice of renderer, the menus, the figures and the clock.

const RENDERERS = ["dom", "canvas", "webgl"], PLACES = ["1st", "2nd", "3rd", "4th"];
/** After a pause, such as in a hidden tab, the race goes on from where it was. */
const LONGEST_FRAME_SECONDS = 0.1;

const element = (id) => document.getElementById(id);
const showText = (node, text) => node.textContent !== text && (node.textContent = text);
const clockText = (seconds) => `${seconds.toFixed(2)} s`;

window.Game = class {
  /** Null on the title screen. */
  race = null;

  constructor(movie, renderer) {
    this.scene = new Scene(element("stage"), movie, renderer);
    this.track = new Track(movie, this.scene.island);
    // The event is keyed in the project, so retiming the countdown there retimes the start.
    this.scene.signs.on("event", ({ name }) => name === "go" && (this.race.hasStarted = true));
  }

  start() {
    this.race = new Race(this.track);
    this.scene.start(this.race);
  }

  update(seconds) {
    const { race } = this, controls = readControls();
    if (!race) return;
    const { lap, isOver } = race;
    race.update(controls, seconds);
    if (race.lap > lap && race.lap === Race.laps) this.scene.signs.play("last lap");
    if (race.isOver && !isOver) this.scene.signs.play("finish");
  }

  draw(seconds) {
    const { race } = this;
    this.scene.draw(race, seconds);
    if (!race) return;
    const { own, order, results } = race;
    document.body.className = race.isOver ? "over" : "racing";
    showText(element("place"), PLACES[order.indexOf(own)]);
    showText(element("lap"), `Lap ${race.lap} / ${Race.laps}`);
    showText(element("clock"), clockText(results.get(own) ?? race.seconds));
    element("drift").style.setProperty("--charge", own.charge);
    if (!race.isOver) return;
    order.forEach((car, index) => {
      const row = element("results").rows[index], time = results.has(car) ? clockText(results.get(car)) : "…";
      row.className = car === own ? "own" : "";
      [PLACES[index], car === own ? "you" : car.name, time].forEach((text, cell) => showText(row.cells[cell], text));
    });
  }
};

async function main() {
  const asked = new URLSearchParams(location.search).get("renderer"), renderer = RENDERERS.includes(asked) ? asked : "dom";
  document.querySelector(`[href="?renderer=${renderer}"]`).ariaCurrent = "true";
  const game = (window.game = new Game(await Moorea.load(mooreaMovies.race, mooreaAtlases.race), renderer));

  element("start").addEventListener("click", () => game.start());
  addEventListener("keydown", ({ code, target }) => {
    // On a link or a button, Enter is theirs.
    if (code === "Enter" && !target.matches("a, #start") && (game.race?.isOver ?? true)) game.start();
  });

  let before;
  requestAnimationFrame(function tick(now) {
    const seconds = Math.min((now - (before ?? now)) / 1000, LONGEST_FRAME_SECONDS);
    before = now;
    game.update(seconds);
    game.draw(seconds);
    requestAnimationFrame(tick);
  });
}

// Not every browser has WebGL.
main().catch((error) => showText(element("help"), error.message));
