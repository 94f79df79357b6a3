// Keeps PixiJS objects in step with a player: a mesh for each part, and a holder for each layer with attachments.

import { copyToCanvas, toByte } from "./guest.js";
import { IDENTITY, identity, multiply } from "./matrix.js";
import { indexNamed } from "./movie.js";
import { CHANNEL_COUNT, COLOR } from "./values.js";
/** @import { Container, Mesh, Texture } from "pixi.js" */
/** @import { ImageSource, Part } from "./moorea.js" */
/** @import { Pixi } from "./moorea-pixi.js" */
/** @import { LiveSource, LoadedMovie } from "./data.js" */
/** @import { Player } from "./player.js" */
/** @import { Pose } from "./pose.js" */

/**
 * @typedef {object} PartMesh
 * @property {Mesh} mesh
 * @property {readonly number[]} triangles
 * @property {number} tint
 * @property {number} frame The last frame that drew it.
 */

/**
 * Shared by all containers, so that they batch. PixiJS frees the GPU's copy once nothing has drawn it for a while.
 * @type {WeakMap<ImageSource, Texture>}
 */
export const pixiTextures = new WeakMap();

const containerFromLayer = identity();

/** @type {(pixi: Pixi, source: LiveSource) => Texture} */
const textureOf = (pixi, source) => {
  let texture = pixiTextures.get(source);
  if (!texture || texture.destroyed || texture.source.destroyed) {
    texture = new pixi.Texture({ source: new pixi.ImageSource({ resource: copyToCanvas(source) }) });
    pixiTextures.set(source, texture);
    source.releases?.push(texture.destroy.bind(texture, true));
  }
  return texture;
};

/** @param {Mesh} mesh */
const destroyMesh = (mesh) => {
  const { geometry } = mesh;
  mesh.destroy();
  geometry.destroy(true);
};

export class PixiParts {
  /** @type {Map<Part, PartMesh>} */
  #meshes = new Map();
  /** By layer. @type {Map<number, Container>} */
  #holders = new Map();
  #frame = 0;
  /** Each layer has two places in the order: its part, then its holder. */
  #zIndex = 0;
  #movie;

  /**
   * @param {Pixi} pixi
   * @param {LoadedMovie} movie
   */
  constructor(pixi, movie) {
    this.pixi = pixi;
    this.#movie = movie;
    this.root = new pixi.Container({ sortableChildren: true });
  }

  /** @param {Player} player */
  show(player) {
    this.#frame++;
    this.#zIndex = 0;
    player.draw(this, IDENTITY);
    for (const { mesh, frame } of this.#meshes.values()) mesh.visible = frame === this.#frame;
  }

  /**
   * Where a bone and an image share a name, the image has the place in the draw order that is meant.
   * @param {string} name
   */
  holderOf(name) {
    const { displays, layers } = this.#movie;
    const drawing = displays.find(({ layer, image }) => image !== undefined && layers[layer].name === name);
    const index = drawing?.layer ?? indexNamed(layers, name);
    const holder = this.#holders.get(index) ?? this.root.addChild(new this.pixi.Container());
    this.#holders.set(index, holder);
    return holder;
  }

  destroy() {
    for (const { mesh } of this.#meshes.values()) destroyMesh(mesh);
    for (const holder of this.#holders.values()) holder.destroy();
    this.root.destroy();
  }

  /**
   * @param {number} index
   * @param {Pose} pose
   */
  reachLayer(index, { root, worlds, values, shown }) {
    this.#zIndex += 2;
    const holder = this.#holders.get(index);
    if (!holder) return;
    const { displays, layers } = this.#movie, { host } = layers[index];
    const [a, b, c, d, x, y] = multiply(containerFromLayer, root, worlds[index]);
    holder.position.set(x, y);
    holder.skew.set(Math.atan2(c, d), Math.atan2(b, a));
    holder.scale.set(Math.hypot(a, b), Math.hypot(c, d));
    // A layer with nothing to show is exported without its alpha.
    if (displays.some(({ layer }) => layer === index)) holder.alpha = values[index * CHANNEL_COUNT + COLOR + 3];
    holder.visible = !host || shown[host[0]] === host[1];
    holder.zIndex = this.#zIndex + 1;
  }

  /** @param {Part} part */
  draw(part) {
    const entry = this.#meshOf(part), { mesh } = entry, { vertices, color } = part;
    const { geometry } = mesh, { positions, uvs } = geometry;
    const { width, height } = (mesh.texture = textureOf(this.pixi, part.picture.source));
    for (let i = 0; i < positions.length; i += 2) {
      positions[i] = vertices[i * 2];
      positions[i + 1] = vertices[i * 2 + 1];
      uvs[i] = vertices[i * 2 + 2] / width;
      uvs[i + 1] = vertices[i * 2 + 3] / height;
    }
    geometry.getBuffer("aPosition").update();
    geometry.getBuffer("aUV").update();
    // Setting a tint parses it, even if it is the same.
    const tint = (toByte(color[0]) << 16) | (toByte(color[1]) << 8) | toByte(color[2]);
    if (entry.tint !== tint) mesh.tint = entry.tint = tint;
    mesh.alpha = color[3];
    mesh.zIndex = this.#zIndex;
    entry.frame = this.#frame;
  }

  /** @param {Part} part */
  #meshOf(part) {
    const { vertices, triangles, blend } = part;
    let entry = this.#meshes.get(part);
    if (entry?.triangles !== triangles) {
      if (entry) destroyMesh(entry.mesh);
      const geometry = new this.pixi.MeshGeometry({
        positions: new Float32Array(vertices.length / 2),
        uvs: new Float32Array(vertices.length / 2),
        indices: new Uint32Array(triangles),
      });
      geometry.batchMode = "batch";
      const mesh = new this.pixi.Mesh({ geometry, eventMode: "none", blendMode: blend === "normal" ? "inherit" : blend });
      entry = { mesh: this.root.addChild(mesh), triangles, tint: 0xffffff, frame: 0 };
      this.#meshes.set(part, entry);
    }
    return entry;
  }
}
