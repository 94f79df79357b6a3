// Puts one display on the surface: an image's corners, or a mesh's vertices with deforms and weights.

import { IDENTITY, identity, multiply } from "./matrix.js";
import { CHANNEL_COUNT, ORIGIN } from "./values.js";
/** @import { Matrix } from "./moorea.js" */
/** @import { LoadedMovie, Mesh, MutablePart, PlacedPicture } from "./data.js" */
/** @import { Pose } from "./pose.js" */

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

/**
 * `picture` is the keyed one. `matrix` leads to the surface, from the picture's pixels or from the mesh's space.
 * @typedef {{ picture?: PlacedPicture, mesh?: Mesh, matrix: Matrix,
 *   place(part: MutablePart, replacement?: PlacedPicture): void }} Placement
 */

/** @type {(movie: LoadedMovie, index: number, pose: Pose) => Placement} */
export const createPlacement = ({ displays, pictures, meshes }, index, { root, worlds, values }) => {
  const { layer, image = -1, mesh: meshIndex = -1, matrix: own = IDENTITY, pivot = [0, 0], bones, deform } = displays[index];
  const keyed = pictures[image], mesh = meshes[meshIndex], origin = layer * CHANNEL_COUNT + ORIGIN;
  const vertices = new Float32Array((mesh?.vertices ?? QUAD_CORNERS).length * 2), matrix = identity();
  /** To the layer's space, for the picture and origin that were last fitted. */
  const local = identity(), fittedOrigin = identity();
  /** @type {PlacedPicture | undefined | null} */
  let fittedPicture = null;

  /**
   * Works out all that does not move with the layer: `local`, and each vertex's place in the picture's source.
   * @param {PlacedPicture | undefined} picture
   */
  const fit = (picture) => {
    local[1] = local[2] = 0;
    for (let axis = 0; axis < 2; axis++) {
      local[axis * 3] = 1;
      local[4 + axis] = -pivot[axis];
      if (!picture) continue;
      const { box, size } = picture, corner = axis ? picture.y : picture.x, side = axis ? picture.height : picture.width;
      for (let i = axis; i * 2 < vertices.length; i += 2) {
        const across = mesh ? (mesh.uvs[i] * size[axis] - box[axis]) / box[axis + 2] : QUAD_CORNERS[i];
        vertices[i * 2 + 2 - axis] = corner + across * side;
      }
      if (mesh) continue;
      local[axis * 3] = box[axis + 2] / side;
      // The second term is 0 unless the image was replaced by one of another size.
      local[4 + axis] += box[axis] + (values[origin + axis] + pivot[axis]) * (1 - size[axis] / keyed.size[axis]);
    }
    multiply(local, own, local);
    local[4] -= fittedOrigin[0] = values[origin];
    local[5] -= fittedOrigin[1] = values[origin + 1];
    fittedPicture = picture;
  };

  /** @param {PlacedPicture} picture */
  const placeCorners = ({ width, height }) => {
    for (let axis = 0; axis < 2; axis++) {
      const corner = matrix[4 + axis], across = matrix[axis] * width, down = matrix[2 + axis] * height;
      vertices[axis] = corner;
      vertices[4 + axis] = corner + across;
      vertices[8 + axis] = corner + across + down;
      vertices[12 + axis] = corner + down;
    }
  };

  const skin = () => {
    const { binds } = mesh, flat = (mesh.flat ??= flatten(mesh)), rootX = root[4], rootY = root[5];
    for (let i = 0; i < (bones?.length ?? 1); i++) {
      const bone = (boneMatrices[i] ??= identity());
      if (bones && binds) multiply(bone, multiply(bone, root, worlds[bones[i]]), binds[i]);
      else multiply(bone, matrix, IDENTITY);
      // Weights need not add up to 1, so they apply about the document's origin.
      bone[4] -= rootX;
      bone[5] -= rootY;
    }
    for (let i = 0, at = 0; at < flat.length; i += 2) {
      const x = flat[at++] + (deform ? values[deform + i] : 0), y = flat[at++] + (deform ? values[deform + i + 1] : 0);
      let sumX = rootX, sumY = rootY;
      for (let pulls = flat[at++] | 0; pulls > 0; pulls--) {
        const bone = boneMatrices[flat[at++] | 0], weight = flat[at++];
        sumX += (bone[0] * x + bone[2] * y + bone[4]) * weight;
        sumY += (bone[1] * x + bone[3] * y + bone[5]) * weight;
      }
      vertices[i * 2] = sumX;
      vertices[i * 2 + 1] = sumY;
    }
  };

  return {
    picture: keyed,
    mesh,
    matrix,

    place(part, replacement) {
      const picture = (part.picture = keyed && (replacement ?? keyed));
      if (picture !== fittedPicture || values[origin] !== fittedOrigin[0] || values[origin + 1] !== fittedOrigin[1]) fit(picture);
      multiply(matrix, multiply(matrix, root, worlds[layer]), local);
      if (mesh) skin();
      else placeCorners(picture);
      part.matrix = mesh ? null : matrix;
      part.vertices = vertices;
      part.triangles = mesh ? mesh.triangles : QUAD_TRIANGLES;
    },
  };
};
