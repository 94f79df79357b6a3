// Draws the hero with Moorea's own stage, and the sprites as elements.

async function main() {
  const [movie, pictures] = await Promise.all([Moorea.load(mooreaMovies.hero, mooreaAtlases.hero), loadPictures()]);
  const { width, height } = Game, parent = document.getElementById("stage");
  const stage = new Moorea.Stage(parent, { width, height, fit: "contain", background: null, autoTick: false });
  const game = (window.game = new Game(stage.add(movie)));

  const length = (gamePixels) => `${(100 * gamePixels) / width}cqw`;
  const images = game.sprites.map(({ picture }) => {
    const image = Object.assign(new Image(), { src: pictures[picture].toDataURL(), alt: "" });
    image.style.cssText = `position:absolute;width:${length(PICTURE_SIZE)};margin:${length(-PICTURE_SIZE / 2)}`;
    return parent.appendChild(image);
  });

  let before;
  requestAnimationFrame(function tick(now) {
    const seconds = (now - (before ?? now)) / 1000;
    before = now;
    game.update(seconds);
    stage.tick(seconds);
    game.sprites.forEach(({ x, y, scale, rotation, alpha }, index) => {
      const transform = `translate(${length(x)}, ${length(y)}) rotate(${rotation}deg) scale(${scale})`;
      Object.assign(images[index].style, { transform, opacity: alpha });
    });
    requestAnimationFrame(tick);
  });
}

main();
