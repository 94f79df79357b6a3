// The masks module: it groups what masks cut into runs, and leaves drawing them to the renderer.

import { modules } from "./movie.js";
import { createPart } from "./pose.js";
/** @import { Part } from "./moorea.js" */
/** @import { MutablePart, Visitor } from "./data.js" */

/** Surface pixels per pixel of a picture, by area. A flatter mask has no inverse to speak of, and shows nothing. */
const LEAST_AREA_SCALE = 1e-9;

/** Left, top, right and bottom. */
const runBounds = [0, 0, 0, 0], partBounds = [0, 0, 0, 0];

/**
 * Sets `bounds` to the whole pixels around some of `parts`.
 * @type {(bounds: number[], parts: readonly Part[], start: number, end: number) => void}
 */
const measure = (bounds, parts, start, end) => {
  bounds.fill(Infinity).fill(-Infinity, 2);
  for (let index = start; index < end; index++) {
    const { vertices } = parts[index];
    for (let i = 0; i < vertices.length; i += i & 1 ? 3 : 1) {
      bounds[i & 1] = Math.min(bounds[i & 1], Math.floor(vertices[i]));
      bounds[2 + (i & 1)] = Math.max(bounds[2 + (i & 1)], Math.ceil(vertices[i]));
    }
  }
};

/**
 * The left, top, width and height of what a run can show, unless that is nothing. The next call overwrites them.
 * @type {(parts: readonly Part[], masks: readonly Part[], right: number, bottom: number, leftAndTop?: number) =>
 *   number[] | undefined}
 */
export const runArea = (parts, masks, right, bottom, leftAndTop = 0) => {
  measure(runBounds, parts, 0, parts.length);
  for (let index = 0; index < masks.length; index++) {
    measure(partBounds, masks, index, index + 1);
    for (let i = 0; i < 2; i++) {
      runBounds[i] = Math.max(runBounds[i], partBounds[i], leftAndTop);
      runBounds[i + 2] = Math.min(runBounds[i + 2], partBounds[i + 2], i ? bottom : right);
    }
  }
  runBounds[2] -= runBounds[0];
  runBounds[3] -= runBounds[1];
  return runBounds[2] > 0 && runBounds[3] > 0 ? runBounds : undefined;
};

/** @param {Part} stencil */
const isShut = (stencil) => !stencil.color[3];

/**
 * Makes a stencil, which is white and blends normally, take the shape and alpha of its layer's part.
 * @type {(stencil: MutablePart, part: MutablePart) => void}
 */
const shapeStencil = (stencil, { picture, matrix, vertices, triangles, color }) => {
  if (!picture || (matrix && Math.abs(matrix[0] * matrix[3] - matrix[1] * matrix[2]) < LEAST_AREA_SCALE)) return;
  stencil.picture = picture;
  stencil.matrix = matrix;
  stencil.vertices = vertices;
  stencil.triangles = triangles;
  stencil.color[3] = color[3];
};

modules.masks = (player, pose) => {
  const { layers } = player.movie, visitEveryPart = pose.visit.bind(pose);
  /** By layer, if it is a mask. @type {MutablePart[]} */
  const stencils = [];
  /** @param {number} index */
  const stencilOf = (index) => (stencils[index] ??= createPart({ name: layers[index].name }, index));
  /** @type {Record<string, MutablePart[]>} */
  const lists = {};
  /** By layer, its stencils. Layers with the same masks have the same list. */
  const cuts = layers.map(({ masks }) => masks && (lists[masks.join()] ??= masks.map(stencilOf)));
  /** By the layer that starts it. @type {MutablePart[][]} */
  const runs = [];
  /** By layer, the part that is yet to be drawn. @type {(MutablePart | undefined)[]} */
  const waiting = [];
  /** The layers, back to front. @type {number[]} */
  const order = [];
  let reached = 0;

  /** A mask may lie in front of what it cuts, so every part is placed before any is drawn. @type {Visitor} */
  const collector = {
    reachLayer(index) {
      order[reached++] = index;
      waiting[index] = undefined;
      if (stencils[index]) stencils[index].color[3] = 0;
    },
    draw(part) {
      const index = order[reached - 1];
      if (stencils[index]) shapeStencil(stencils[index], part);
      if (!part.picture || !layers[index].unpainted) waiting[index] = part;
    },
  };

  /** Masks leave hit areas, which have no picture, alone. @param {number} index */
  const showing = (index) => (waiting[index]?.picture && cuts[index]?.some(isShut) ? undefined : waiting[index]);

  /** @type {(start: number, blend: Part["blend"]) => MutablePart[]} */
  const takeRun = (start, blend) => {
    const first = order[start], run = (runs[first] ??= []);
    let length = 0;
    for (let place = start; place < reached; place++) {
      const index = order[place], part = showing(index);
      // What is off screen or in tiles ends a run as it would if it were drawn.
      if (player.lens?.leftOut[index]) break;
      if (!part) continue;
      if (cuts[index] !== cuts[first] || part.blend !== blend) break;
      run[length++] = part;
      waiting[index] = undefined;
    }
    run.length = length;
    return run;
  };

  pose.visit = (visitor, withHitAreas) => {
    reached = 0;
    visitEveryPart(collector, withHitAreas);
    for (let place = 0; place < reached; place++) {
      const index = order[place], part = showing(index), masks = part?.picture && cuts[index];
      visitor.reachLayer?.(index, pose);
      if (!part) continue;
      if (masks && visitor.drawMasked) visitor.drawMasked(takeRun(place, part.blend), masks);
      else if (withHitAreas) visitor.draw(part, masks);
      else visitor.draw(part);
    }
  };
};
