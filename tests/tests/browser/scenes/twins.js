// Two Canvas stages of the page's movie, for holding one to the other, which has neither tiles nor culling.

// oxlint-disable-next-line no-unused-vars
class Twins {
  constructor(options) {
    [this.stage, this.plain] = [options, { ...options, tileBytes: 0, culling: false }].map((own) => {
      const stage = new demo.runtime.Stage(document.body.appendChild(document.createElement("div")), { autoTick: false, ...own });
      stage.add(demo.player.movie);
      return stage;
    });
  }

  each(change) {
    for (const stage of [this.stage, this.plain]) change(stage, stage.players[0]);
  }

  /** Ticks both. `most` is the largest difference of a premultiplied channel, and `moved` whether the picture changed. */
  compare(seconds = 0) {
    const [ours, plain] = [this.stage, this.plain].map((stage) => {
      const canvas = stage.renderer.element;
      stage.tick(seconds);
      return canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data;
    });
    let most = 0, moved = false;
    for (let i = 0; i < ours.length; i++) {
      const [a, b] = (i & 3) === 3 ? [ours[i], plain[i]] : [(ours[i] * ours[i | 3]) / 255, (plain[i] * plain[i | 3]) / 255];
      most = Math.max(most, Math.round(Math.abs(a - b)));
      moved ||= plain[i] !== this.before?.[i];
    }
    this.before = plain;
    return { most, moved, ...this.stage.counters };
  }
}
