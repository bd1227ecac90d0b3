// Decodes packed poses in every encoding. posewire/v1/query.proto defines the layouts.

/** @import { PoseBatch__Output as PoseBatch } from './generated/posewire/v1/PoseBatch.js' */

/**
 * Scales, then rotates by the quaternion (x, y, z, w), then moves.
 * @typedef {Record<"position" | "rotation" | "scale" | "ownScale", number[]>} Transform
 */
/**
 * The bone's X, Y and Z axes, each as long as its scale, and its position.
 * @typedef {{axes: number[][], position: number[]}} Matrix
 */
/** @typedef {Transform | Matrix} Bone */

const FLOAT_ENCODINGS = ["ENCODING_FLOATS", "ENCODING_RIGID_FLOATS", "ENCODING_MATRICES"];

/**
 * Each character's bones, in the rig's order or in the order that the query named them. Ids are
 * strings, since a number cannot hold 64 bits.
 * @param {PoseBatch} batch
 * @returns {Map<string, Bone[]>}
 */
export function decode(batch) {
  const { boneCount, boneSize, characters, data, encoding } = batch;
  const quantized = encoding === "ENCODING_QUANTIZED";
  if (!quantized && !FLOAT_ENCODINGS.includes(encoding)) {
    throw new RangeError(`the encoding ${encoding} is unknown`);
  }
  if (data.length !== characters.length * boneCount * boneSize) {
    throw new RangeError(`${data.length} bytes are not the batch's bones`);
  }
  const bones = [...(quantized ? fromQuantized(batch) : fromFloats(batch))];
  return new Map(characters.map((id, i) => [id, bones.slice(i * boneCount, (i + 1) * boneCount)]));
}

/**
 * @param {PoseBatch} batch
 * @returns {Generator<Bone>}
 */
function* fromFloats({ boneSize, data, encoding }) {
  for (let start = 0; start < data.length; start += boneSize) {
    // A Float32Array would need the bytes to be aligned, which those of a reply are not.
    const f = Array.from({ length: boneSize / 4 }, (_, i) => data.readFloatLE(start + 4 * i));
    if (encoding === "ENCODING_MATRICES") {
      yield { axes: [f.slice(0, 3), f.slice(3, 6), f.slice(6, 9)], position: f.slice(9) };
    } else {
      yield {
        position: f.slice(0, 3),
        rotation: f.slice(3, 7),
        scale: f.length > 7 ? f.slice(7, 10) : [1, 1, 1],
        ownScale: f.length > 10 ? f.slice(10) : [1, 1, 1],
      };
    }
  }
}

/**
 * @param {PoseBatch} batch
 * @returns {Generator<Bone>}
 */
function* fromQuantized({ boneCount, boneSize, data, quantization }) {
  const { grids, scales } = quantization ?? { grids: [], scales: [] };
  let nextScale = 0;
  for (let index = 0; index < data.length / boneSize; index++) {
    const start = index * boneSize;
    const bits = data.readBigUInt64LE(start) | (BigInt(data.readUInt32LE(start + 8)) << 64n);
    /** @type {(lowest: number, width: number) => number} */
    const field = (lowest, width) => Number(BigInt.asUintN(width, bits >> BigInt(lowest)));

    const grid = 4 * Math.floor(index / boneCount);
    const position = [0, 1, 2].map((i) => grids[grid + i] + field(19 * i, 19) * grids[grid + 3]);

    const rotation = [0, 1, 2].map((i) => (field(57 + 12 * i, 12) - 2047) / 2047 / Math.SQRT2);
    const largest = Math.sqrt(Math.max(1 - Math.hypot(...rotation) ** 2, 0));
    rotation.splice(field(93, 2), 0, largest);

    let scale = [1, 1, 1];
    if (field(95, 1) === 1) {
      scale = scales.slice(nextScale, nextScale + 3);
      nextScale += 3;
    }
    yield { position, rotation, scale, ownScale: [1, 1, 1] };
  }
}
