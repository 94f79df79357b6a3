// The camera's way across a map, on a Canvas stage with tiles and culling, or with neither.

const SIDES = [{}, { tileBytes: 0, culling: false }];
const FRAMES = 360, STEP_SECONDS = 1 / 60;
/** The way is a circle about the starting view, at 1,050 pixels a second. */
const RADIUS = 1000;
const FRAMES_BETWEEN_COMPARISONS = 23;

/** Every tour has a new stage, so it paints each tile that it comes to. */
const startTour = (runtime, movie, options) => {
  const element = document.body.appendChild(document.createElement("div"));
  const stage = new runtime.Stage(element, { renderer: "canvas", autoTick: false, ...options });
  const canvas = stage.renderer.element, context = canvas.getContext("2d");
  stage.add(movie);
  return {
    /** Gives its draws. */
    frame(index) {
      stage.camera.x = RADIUS * Math.cos((2 * Math.PI * index) / FRAMES);
      stage.camera.y = RADIUS * Math.sin((2 * Math.PI * index) / FRAMES);
      stage.tick(STEP_SECONDS);
      // A canvas only records its calls until its pixels are wanted.
      context.getImageData(0, 0, 1, 1);
      return stage.counters.draws;
    },
    pixels: () => context.getImageData(0, 0, canvas.width, canvas.height).data,
    end() {
      stage.destroy();
      element.remove();
    },
  };
};

/** `address` is that of an export. */
export const loadTours = async (address) => {
  const [runtime, data, atlas] = await Promise.all(["moorea", "movie", "atlas"].map((name) => import(`${address}/${name}.js`)));
  const movie = await runtime.load(data.default, atlas.default);
  return {
    /** The means of a frame. */
    time(side, pixelRatio) {
      const tour = startTour(runtime, movie, { ...SIDES[side], pixelRatio }), start = performance.now();
      let draws = 0;
      for (let index = 0; index < FRAMES; index++) draws += tour.frame(index);
      const milliseconds = (performance.now() - start) / FRAMES;
      tour.end();
      return { milliseconds, draws: draws / FRAMES };
    },

    /** The largest difference of a channel between the sides, and the least mean change from one look to the next. */
    compare(pixelRatio) {
      const tours = SIDES.map((options) => startTour(runtime, movie, { ...options, pixelRatio }));
      let mostApart = 0, leastChange = Infinity, before;
      for (let index = 0; index < FRAMES; index++) {
        for (const tour of tours) tour.frame(index);
        if (index % FRAMES_BETWEEN_COMPARISONS) continue;
        const [ours, plain] = tours.map((tour) => tour.pixels());
        let change = 0;
        for (let i = 0; i < plain.length; i++) {
          mostApart = Math.max(mostApart, Math.abs(ours[i] - plain[i]));
          change += Math.abs(plain[i] - (before?.[i] ?? 0));
        }
        leastChange = Math.min(leastChange, change / plain.length);
        before = plain;
      }
      for (const tour of tours) tour.end();
      return { mostApart, leastChange };
    },
  };
};
