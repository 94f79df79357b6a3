// Draws the game with PixiJS. The hero is a container like any other.

async function main() {
  const [movie, pictures] = await Promise.all([Moorea.load(mooreaMovies.hero, mooreaAtlases.hero), loadPictures()]);
  const app = new PIXI.Application(), parent = document.getElementById("stage");
  await app.init({ resizeTo: parent, resolution: devicePixelRatio, backgroundAlpha: 0 });
  parent.append(app.canvas);
  const hero = app.stage.addChild(Moorea.createContainer(PIXI, movie, { ticker: app.ticker }));
  const game = (window.game = new Game(hero.player));

  const sprites = game.sprites.map(({ picture }) => {
    return app.stage.addChild(new PIXI.Sprite({ texture: PIXI.Texture.from(pictures[picture]), anchor: 0.5 }));
  });

  app.ticker.add(({ deltaMS }) => {
    app.stage.scale = app.screen.width / Game.width;
    game.update(deltaMS / 1000);
    game.sprites.forEach(({ x, y, scale, rotation, alpha }, index) => {
      Object.assign(sprites[index], { x, y, angle: rotation, alpha }).setSize(PICTURE_SIZE * scale);
    });
  });
}

// Without it, the page says to run `npm install`.
if (window.PIXI) main();
