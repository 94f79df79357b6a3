// All that the game knows about the hero. The names are those in art/hero.json.

window.character = {
  /** Game pixels for each pixel of its own stage. */
  scale: 0.56,
  actions: { idle: "idle", walk: "walk", jump: "jump", cheer: "wave" },
  events: { step: "step", land: "land", speak: "hello" },
  /** `feet` is on the ground under it, and `body` is the hit area that picks mangoes. */
  layers: { feet: "root", body: "touch" },
  prizeSkin: "beach",
  /** How far its walk goes in a second, in its own pixels. Moving at this pace keeps the feet from sliding. */
  stride: 180,
  walkSpeed: 2.1,
  jumpSpeed: 1.7,
};
