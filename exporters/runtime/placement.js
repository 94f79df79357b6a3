// Puts one display of one player on the surface: an image's corners, or a mesh's vertices with deforms and weights.

import { IDENTITY, identity, multiply } from "./matrix.js";
import { CHANNEL_COUNT, ORIGIN } from "./values.js";
/** @import { Matrix } from "./moorea.js" */
/** @import { LoadedMovie, Mesh, MutablePart, PlacedPicture } from "./data.js" */
/** @import { Pose } from "./pose.js" */

const NO_PIVOT = [0, 0];
const QUAD_CORNERS = [0, 0, 1, 0, 1, 1, 0, 1], QUAD_TRIANGLES = [0, 1, 2, 0, 2, 3];
/** @type {Matrix[]} */
const boneMatrices = [];

/**
 * A mesh as the one list that skinning reads from start to end. For each vertex: x, y, the number of bones that pull
 * it, then each one's index and weight. Without weights, the layer is the only bone.
 * @type {(mesh: Mesh) => Float64Array}
 */
const flatten = ({ vertices, weights }) => new Float64Array(vertices.flatMap((at, i) => {
  const pulls = weights?.[i >> 1] ?? [0, 1];
  return i & 1 ? [at, pulls.length / 2, ...pulls] : at;
}));

export class Placement {
  /** To the surface, from the picture's pixels or from the mesh's space. */
  matrix = identity();
  /** The pose's stamp when it was last placed. */
  stamp = 0;
  /** From the same space to the layer's, for this picture and origin. */
  #local = identity();
  /** @type {PlacedPicture | undefined} */
  #fittedPicture;
  #originX = NaN;
  #originY = NaN;
  #display;
  #vertices;

  /**
   * @param {LoadedMovie} movie
   * @param {number} index
   */
  constructor({ displays, pictures, meshes }, index) {
    const { image = -1, mesh = -1, matrix = IDENTITY, pivot = NO_PIVOT, bones, deform = 0 } = displays[index];
    /** As keyed. @type {PlacedPicture | undefined} */
    this.picture = pictures[image];
    /** @type {Mesh | undefined} */
    this.mesh = meshes[mesh];
    const points = this.mesh?.vertices ?? QUAD_CORNERS;
    this.#display = { matrix: multiply(identity(), IDENTITY, matrix), pivot: new Float64Array(pivot), bones, deform };
    this.#vertices = new Float32Array(points.length * 2);
    /** What it follows besides its layer: bones, and deform offsets as the pose groups them. */
    this.inputs = [...new Set(deform ? points.map((_, i) => ((deform + i) / CHANNEL_COUNT) | 0) : []), ...(bones ?? [])];
  }

  /**
   * @param {MutablePart} part
   * @param {Pose} pose
   * @param {number} layer
   * @param {PlacedPicture | undefined} replacement
   */
  place(part, pose, layer, replacement) {
    const { matrix, mesh } = this, { values } = pose, at = layer * CHANNEL_COUNT + ORIGIN;
    const picture = /** @type {PlacedPicture} */ (this.picture && (replacement ?? this.picture));
    if (picture !== this.#fittedPicture || values[at] !== this.#originX || values[at + 1] !== this.#originY) {
      this.#fit(picture, values, at);
    }
    multiply(matrix, multiply(matrix, pose.root, pose.worlds[layer]), this.#local);
    if (mesh) this.#skin(mesh, pose);
    else this.#placeCorners(picture);
    this.stamp = pose.stamp;
    part.picture = picture;
    part.matrix = mesh ? null : matrix;
    part.vertices = this.#vertices;
    part.triangles = mesh ? mesh.triangles : QUAD_TRIANGLES;
  }

  /**
   * Works out all that does not move with the layer: the local matrix, and each vertex's place in the picture's source.
   * @param {PlacedPicture | undefined} picture
   * @param {Float64Array} values
   * @param {number} origin Its index.
   */
  #fit(picture, values, origin) {
    const { mesh, picture: keyed } = this, { matrix, pivot } = this.#display, local = this.#local;
    local[1] = local[2] = 0;
    for (let axis = 0; axis < 2; axis++) {
      local[axis * 3] = 1;
      local[4 + axis] = -pivot[axis];
      if (!picture || !keyed) continue;
      const { box, size } = picture, corner = axis ? picture.y : picture.x, side = axis ? picture.height : picture.width;
      for (let i = axis; i * 2 < this.#vertices.length; i += 2) {
        const across = mesh ? (mesh.uvs[i] * size[axis] - box[axis]) / box[axis + 2] : QUAD_CORNERS[i];
        this.#vertices[i * 2 + 2 - axis] = corner + across * side;
      }
      if (mesh) continue;
      local[axis * 3] = box[axis + 2] / side;
      // The second term is 0 unless the image was replaced by one of another size.
      local[4 + axis] += box[axis] + (values[origin + axis] + pivot[axis]) * (1 - size[axis] / keyed.size[axis]);
    }
    multiply(local, matrix, local);
    local[4] -= this.#originX = values[origin];
    local[5] -= this.#originY = values[origin + 1];
    this.#fittedPicture = picture;
  }

  /** @param {PlacedPicture} picture */
  #placeCorners({ width, height }) {
    const { matrix } = this, out = this.#vertices;
    for (let axis = 0; axis < 2; axis++) {
      const corner = matrix[4 + axis], across = matrix[axis] * width, down = matrix[2 + axis] * height;
      out[axis] = corner;
      out[4 + axis] = corner + across;
      out[8 + axis] = corner + across + down;
      out[12 + axis] = corner + down;
    }
  }

  /**
   * @param {Mesh} mesh
   * @param {Pose} pose
   */
  #skin(mesh, { root, worlds, values }) {
    const { bones, deform } = this.#display, { binds } = mesh, out = this.#vertices, flat = (mesh.flat ??= flatten(mesh));
    for (let i = 0; i < (bones?.length ?? 1); i++) {
      const matrix = (boneMatrices[i] ??= identity());
      if (bones && binds) multiply(matrix, multiply(matrix, root, worlds[bones[i]]), binds[i]);
      else multiply(matrix, this.matrix, IDENTITY);
      // Weights need not add up to 1, so they apply about the document's origin.
      matrix[4] -= root[4];
      matrix[5] -= root[5];
    }
    const rootX = root[4], rootY = root[5];
    for (let i = 0, at = 0; at < flat.length; i += 2) {
      const x = flat[at++] + (deform ? values[deform + i] : 0), y = flat[at++] + (deform ? values[deform + i + 1] : 0);
      let sumX = rootX, sumY = rootY;
      for (let pulls = flat[at++] | 0; pulls > 0; pulls--) {
        const matrix = boneMatrices[flat[at++] | 0], weight = flat[at++];
        sumX += (matrix[0] * x + matrix[2] * y + matrix[4]) * weight;
        sumY += (matrix[1] * x + matrix[3] * y + matrix[5]) * weight;
      }
      out[i * 2] = sumX;
      out[i * 2 + 1] = sumY;
    }
  }
}
