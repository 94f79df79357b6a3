// The rules. They drive the hero's player and a list of sprites, which main.js draws.

const WIDTH = 960, HEIGHT = 540, GROUND = 478, MARGIN = 90;
const MANGO_XS = [110, 255, 400, 560, 705, 850], MANGO_Y = 212;
const PUFF_COUNT = 12, PUFF_SECONDS = 0.5;
const FADE_SECONDS = 0.15, CHEER_SECONDS = 4;
/** After a pause, such as in a hidden tab, the game goes on from where it was. */
const LONGEST_STEP_SECONDS = 0.1;

const element = (id) => document.getElementById(id);
const sprite = (picture, x, y) => ({ picture, x, y, scale: 1, rotation: 0, alpha: 0 });

window.Game = class {
  static width = WIDTH;
  static height = HEIGHT;

  x = WIDTH / 2;
  facing = 1;
  mangoes = MANGO_XS.map((x) => ({ ...sprite("mango", x, MANGO_Y), picked: false }));
  puffs = Array.from({ length: PUFF_COUNT }, () => ({ ...sprite("dust", 0, 0), drift: 0 }));
  /** Each has a `picture`, the `x` and `y` of its centre, a `scale`, a `rotation` in degrees and an `alpha`. */
  sprites = [...this.mangoes, ...this.puffs];

  #seconds = 0;
  /** Null until the round's first move. */
  #roundSeconds = null;
  #cheerSecondsLeft = 0;
  #isJumping = false;
  #feet;

  constructor(player) {
    this.player = player.play(character.actions.idle);
    this.#feet = player.getTransform(character.layers.feet).world.slice(4);
    player.on("event", (event) => this.#hear(event));
    // For a jump that has no event where it lands.
    player.on("complete", () => this.#isJumping && this.#land());
    this.update(0);
  }

  get score() {
    return this.mangoes.filter((mango) => mango.picked).length;
  }

  update(seconds) {
    seconds = Math.min(seconds, LONGEST_STEP_SECONDS);
    this.#seconds += seconds;
    const controls = readControls();
    if (this.#cheerSecondsLeft > 0) this.#cheer(seconds);
    else this.#playRound(controls, seconds);
    this.#placeHero();
    this.#moveMangoes(seconds);
    this.#movePuffs(seconds);
    this.#showText("score", `Mangoes ${this.score} / ${this.mangoes.length}`);
    this.#showText("clock", `${(this.#roundSeconds ?? 0).toFixed(1)} s`);
  }

  #playRound(controls, seconds) {
    if (controls.size) {
      this.#roundSeconds ??= 0;
      element("title").classList.add("gone");
    }
    if (this.#roundSeconds !== null) this.#roundSeconds += seconds;

    const { actions, stride, scale, walkSpeed, jumpSpeed } = character;
    const direction = controls.has("right") - controls.has("left");
    this.facing = direction || this.facing;
    this.x = Math.min(Math.max(this.x + direction * stride * walkSpeed * scale * seconds, MARGIN), WIDTH - MARGIN);

    if (this.#isJumping) return;
    if (this.score === this.mangoes.length) {
      this.#cheerSecondsLeft = CHEER_SECONDS;
      if (character.prizeSkin) this.player.setSkins([character.prizeSkin]);
      this.#fadeTo(actions.cheer, 1);
    } else if (controls.has("jump")) {
      this.#isJumping = true;
      this.player.play(actions.jump, { speed: jumpSpeed, fade: FADE_SECONDS });
    } else if (direction) {
      this.#fadeTo(actions.walk, walkSpeed);
    } else if (this.player.action !== actions.jump) {
      this.#fadeTo(actions.idle, 1);
    }
  }

  #fadeTo(action, speed) {
    // The player's speed hurries a fade too.
    if (this.player.action !== action) this.player.play(action, { speed, fade: FADE_SECONDS * speed });
  }

  /** The events are keyed in the hero's project, so retiming an action there retimes the game. */
  #hear({ name, layer, data }) {
    const { events, layers } = character;
    if (name === events.step) {
      this.#puff(this.player.getTransform(layer ?? layers.feet).world[4], -40 * this.facing);
    } else if (name === events.land) {
      this.#land();
    } else if (name === events.speak) {
      this.#showText("speech", `${data?.say ?? "Done"}! ${this.#roundSeconds.toFixed(1)} seconds`);
      element("speech").style.left = `${Math.min(Math.max((100 * this.x) / WIDTH, 18), 82)}%`;
      element("speech").hidden = false;
    }
  }

  #land() {
    this.#isJumping = false;
    this.player.queue(character.actions.idle, { speed: 1, fade: FADE_SECONDS });
    for (const drift of [-170, -90, 90, 170]) this.#puff(this.x + drift / 4, drift);
  }

  #cheer(seconds) {
    this.#cheerSecondsLeft -= seconds;
    if (this.#cheerSecondsLeft > 0) return;
    element("speech").hidden = true;
    this.#roundSeconds = null;
    for (const mango of this.mangoes) Object.assign(mango, { picked: false, alpha: 0 });
  }

  /** A player is placed by the corner of its own stage, so this works back from the feet. */
  #placeHero() {
    const { player } = this, [feetX, feetY] = this.#feet;
    player.scaleX = character.scale * this.facing;
    player.scaleY = character.scale;
    player.x = this.x - feetX * player.scaleX;
    player.y = GROUND - feetY * player.scaleY;
  }

  #moveMangoes(seconds) {
    for (const mango of this.mangoes) {
      if (mango.picked) {
        mango.y -= 260 * seconds;
        mango.scale += 2 * seconds;
        mango.alpha = Math.max(mango.alpha - 3 * seconds, 0);
        continue;
      }
      const sway = Math.sin(2.4 * this.#seconds + mango.x);
      mango.y = MANGO_Y + 4 * sway;
      mango.rotation = 8 * sway;
      mango.scale = mango.alpha = Math.min(mango.alpha + 3 * seconds, 1);
      mango.picked = this.#touches(mango.x, mango.y + PICTURE_SIZE / 3);
    }
  }

  #touches(x, y) {
    return [x - 20, x, x + 20].some((nearX) => this.player.hitTest(nearX, y).includes(character.layers.body));
  }

  #puff(x, drift) {
    const oldest = this.puffs.reduce((a, b) => (a.alpha <= b.alpha ? a : b));
    Object.assign(oldest, { x, y: GROUND - 4, drift, alpha: 1 });
  }

  #movePuffs(seconds) {
    for (const puff of this.puffs) {
      puff.alpha = Math.max(puff.alpha - seconds / PUFF_SECONDS, 0);
      puff.scale = 0.9 - 0.5 * puff.alpha;
      puff.x += puff.drift * puff.alpha * seconds;
      puff.y -= 40 * puff.alpha * seconds;
    }
  }

  #showText(id, text) {
    if (element(id).textContent !== text) element(id).textContent = text;
  }
};
