// Draws the game with Hilo. The hero is a view like any other.

async function main() {
  const [movie, pictures] = await Promise.all([Moorea.load(mooreaMovies.hero, mooreaAtlases.hero), loadPictures()]);
  const container = document.getElementById("stage");
  const stage = new Hilo.Stage({ container, renderType: "canvas", width: Game.width, height: Game.height });
  const world = new Hilo.Container().addTo(stage);
  const hero = Moorea.createView(Hilo, movie).addTo(world);
  const game = (window.game = new Game(hero.player));

  const bitmaps = game.sprites.map(({ picture }) => {
    const size = { width: PICTURE_SIZE, height: PICTURE_SIZE, pivotX: PICTURE_SIZE / 2, pivotY: PICTURE_SIZE / 2 };
    return new Hilo.Bitmap({ image: pictures[picture], ...size }).addTo(world);
  });

  world.onUpdate = (milliseconds) => {
    game.update(milliseconds / 1000);
    game.sprites.forEach(({ x, y, scale, rotation, alpha }, index) => {
      Object.assign(bitmaps[index], { x, y, scaleX: scale, scaleY: scale, rotation, alpha });
    });
  };

  new ResizeObserver(() => {
    const scale = (world.scaleX = world.scaleY = (container.clientWidth * devicePixelRatio) / Game.width);
    stage.resize(Math.round(Game.width * scale), Math.round(Game.height * scale));
  }).observe(container);

  const ticker = new Hilo.Ticker(60);
  ticker.addTick(stage);
  ticker.start();
}

// Without it, the page says to run `npm install`.
if (window.Hilo) main();
